vim.filetype.add({ extension = { puzzle = "gridply" } })
vim.lsp.config("gridply", { cmd = { "gridply", "lsp" }, filetypes = { "gridply" } })
vim.lsp.enable("gridply")
vim.lsp.inlay_hint.enable()
