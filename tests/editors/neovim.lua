-- Types into a second Neovim, which has init.lua as its configuration, and checks what a user would see.
local editor = vim.fn.jobstart({ vim.v.progpath, "--embed", "--headless", "-n", "-u", "init.lua" }, { rpc = true })

local function ask(code)
  return vim.rpcrequest(editor, "nvim_exec_lua", code, {})
end

local function press(keys)
  vim.rpcrequest(editor, "nvim_input", keys)
end

local function expect(what, code, wanted)
  local seen
  local function matches()
    seen = tostring(ask(code))
    return seen:find(wanted, 1, true) ~= nil
  end
  for _ = 1, 600 do
    if matches() then
      return io.write("ok: ", what, "\n")
    end
    vim.wait(100)
  end
  error(("%s: wanted %q in %q\n%s"):format(what, wanted, seen, ask("return vim.fn.execute('messages')")))
end

local TEXT = [[return "^" .. table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") .. "$"]]
local POPUP = [[
  local window = vim.b.lsp_floating_preview
  return window and table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), "\n")
]]
local GHOST = [[
  local shown = ""
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    for _, line in ipairs({ mark[4].virt_text or {}, unpack(mark[4].virt_lines or {}) }) do
      for _, chunk in ipairs(line) do shown = shown .. chunk[1] end
    end
  end
  return shown
]]
local DIAGNOSTICS = [[
  local function described(each) return (each.lnum + 1) .. ": " .. each.message end
  return "[" .. table.concat(vim.tbl_map(described, vim.diagnostic.get(0)), "\n") .. "]"
]]

local function open(name, text)
  vim.fn.writefile(vim.split(text, "\n"), name)
  press(("<Esc>:edit! %s<CR>"):format(name))
  expect(name .. " is served", "return vim.fn.bufname() .. #vim.lsp.get_clients({ bufnr = 0 })", name .. "1")
end

local function main(body)
  return "int main() {\n    int n; // 😀\n" .. body .. "\n}"
end

local INCLUDE = "^#include <iostream>\n\n"

ask("vim.o.hidden = true; vim.ui.select = function(items, _, choose) choose(items[1], 1) end")

open("action.cpp", main("    read n"))
press("3G$K")
expect("hover", POPUP, "std::cin >> n;")
press("gra")
expect("code action", TEXT, INCLUDE .. main("    std::cin >> n;") .. "$")
press("u")
expect("one undo", TEXT, "^" .. main("    read n") .. "$")

open("comment.cpp", main("    "))
press("3GA// read n")
expect("ghost text after a comment", GHOST, "std::cin >> n;")
press("<C-l>")
expect("accepting it", TEXT, INCLUDE .. main("    // read n\n    std::cin >> n;") .. "$")

open("bare.cpp", main("    "))
press("3GAread n")
expect("ghost text after pseudocode", GHOST, "std::cin >> n;")
press("<C-l>")
expect("accepting it", TEXT, INCLUDE .. main("    std::cin >> n;") .. "$")
expect("no diagnostics in C++", DIAGNOSTICS, "[]")

open("sum.pseudo", "read n\nprint " .. ("n and "):rep(150) .. "n")
expect("an untranslatable line", DIAGNOSTICS, "[2: cannot translate this line")
press('2Gccstatic_assert(sizeof(char) == 2, "wide");<Esc>')
expect("its diagnostic goes", DIAGNOSTICS, "[]")
press(":write<CR>")
expect("a compiler error on save", DIAGNOSTICS, "[2: does not compile")
press("2Gccprint n<Esc>:C3poSaveCpp<CR>")
expect("saving as C++", "return vim.uv.fs_stat('sum.cpp') and vim.fn.readblob('sum.cpp')", "cout << n")

vim.fn.jobstop(editor)
