-- Edits a script in a real Neovim that has gridply.lua as its configuration. See editors/check.

local function await(what, condition)
  assert(vim.wait(60000, condition, 20), "gave up waiting for " .. what)
end

local function line(number)
  return vim.api.nvim_buf_get_lines(0, number - 1, number, true)[1]
end

local function point_at(number, text)
  vim.api.nvim_win_set_cursor(0, { number, assert(line(number):find(text, 1, true)) - 1 })
end

local function ask(method)
  local position = vim.lsp.util.make_position_params(0, "utf-16")
  return vim.lsp.get_clients()[1]:request_sync("textDocument/" .. method, position, 60000).result
end

local path = vim.fn.tempname() .. ".puzzle"
vim.fn.writefile({
  'tile gem = "💎" "🍀"; tile rock = "🪨"',
  "move take(c in gem) { remove c }",
  'goal none(gem); require any(rock) else "🪨🪨"; require any(rok)',
  "level expect moves 2",
  "    |💎🍀🪨",
}, path)
vim.cmd.edit(path)

await("the error", function() return #vim.diagnostic.get(0) == 1 end)
local mistake = vim.diagnostic.get(0)[1]
assert(line(mistake.lnum + 1):sub(mistake.col + 1, mistake.end_col) == "rok", vim.inspect(mistake))

vim.cmd("3s/rok/rock/")
await("the error to go", function() return #vim.diagnostic.get(0) == 0 end)
await("the optimum", function()
  local hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  return hint and hint.inlay_hint.label == "optimal: 2 moves · ✓ 1 test passed"
end)

point_at(3, "none")
assert(ask("hover").contents.value:find("whether there are any", 1, true))
assert(vim.iter(ask("completion")):any(function(item) return item.label == "rock" end))

point_at(3, "rock)")
vim.lsp.buf.definition()
await("the definition", function() return vim.fn.line(".") == 1 and vim.fn.expand("<cword>") == "rock" end)
vim.lsp.buf.rename("stone")
await("the new name", function() return line(1) == 'tile gem = "💎" "🍀"; tile stone = "🪨"' end)
assert(line(3) == 'goal none(gem); require any(stone) else "🪨🪨"; require any(stone)', line(3))
print("Neovim: passed\n")
