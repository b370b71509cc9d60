vim.filetype.add({ extension = { pseudo = "pseudo" } })

vim.lsp.config("c3po", {
  cmd = { "c3po-server" },
  filetypes = { "cpp", "pseudo" },
  root_markers = { "c3po.toml", ".git" },
  -- Neovim garbles ghost text that replaces a line, so have it shown below.
  init_options = { appendGhostText = true },
  on_attach = function(client, buffer)
    vim.lsp.inline_completion.enable(true, { bufnr = buffer })
    vim.keymap.set("i", "<C-l>", vim.lsp.inline_completion.get, { buffer = buffer, desc = "Accept ghost text" })
    vim.api.nvim_buf_create_user_command(buffer, "C3poSaveCpp", function()
      client:exec_cmd({ title = "Save as C++", command = "c3po.saveCpp", arguments = { vim.uri_from_bufnr(buffer) } })
    end, {})
  end,
})
vim.lsp.enable("c3po")
