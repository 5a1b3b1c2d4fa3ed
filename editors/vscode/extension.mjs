// Starts `gridply lsp` for .puzzle files.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

export async function activate() {
  const command = workspace.getConfiguration("gridply").get("command", "gridply");
  client = new LanguageClient("gridply", { command, args: ["lsp"] }, { documentSelector: [{ language: "gridply" }] });
  await client.start().catch(() => {
    client = undefined;
    void window.showErrorMessage(`Cannot run "${command} lsp". Install gridply, or set gridply.command to its path.`);
  });
}

export function deactivate() {
  return client?.stop();
}
