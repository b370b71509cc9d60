;;; -*- lexical-binding: t -*-
(require 'eglot)

(define-derived-mode pseudo-mode prog-mode "Pseudo"
  "Major mode for pseudocode."
  (setq-local comment-start "// " indent-tabs-mode nil))
(add-to-list 'auto-mode-alist '("\\.pseudo\\'" . pseudo-mode))
(add-to-list 'eglot-server-programs '(pseudo-mode "c3po-server"))
(add-hook 'pseudo-mode-hook #'eglot-ensure)

(defun c3po-cpp ()
  "Serve this project's C++ with C3PO, in place of its usual server."
  (interactive)
  (when (eglot-current-server)
    (eglot-shutdown (eglot-current-server)))
  (let ((eglot-server-programs '(((c++-mode c++-ts-mode) "c3po-server"))))
    (call-interactively #'eglot)))

(defun c3po-save-cpp ()
  "Write this pseudocode as a .cpp file beside it."
  (interactive)
  (eglot-execute (eglot-current-server)
                 `(:command "c3po.saveCpp" :arguments [,(eglot-path-to-uri buffer-file-name)])))
