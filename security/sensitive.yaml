# Paths that are likely to hold a secret, in gitignore's syntax, in lower case.
files: |
  .env
  .env.*
  .env-*
  *.env
  .envrc
  !.env*.example
  !.env*.sample
  !.env*.template
  !.env*.dist
  *.pem
  *.key
  *.p8
  *.p12
  *.pfx
  *.ppk
  *.jks
  *.keystore
  *.kdbx
  *.tfstate
  *.tfvars
  id_rsa*
  id_dsa*
  id_ecdsa*
  id_ed25519*
  .ssh
  .gnupg
  .aws
  .kube
  **/.ssh/**
  **/.gnupg/**
  **/.aws/**
  **/.kube/**
  **/.docker/config.json
  .netrc
  _netrc
  .npmrc
  .pypirc
  .pgpass
  .htpasswd
  .git-credentials
  credentials
  .credentials*
  secrets
  .secrets*
  secret.*
  secrets.*
  credentials.*
  password.*
  passwords.*
  token
  token.txt
  token.json
  api?key*.txt
  client_secret*
  service?account*.json
  !*.pub
  !known_hosts
  !*.py
  !*.js
  !*.ts
  !*.go
  !*.rs

# A copy's suffix, on a file or a folder, after which the name is still a secret's.
copies: '(\.(backup(\.\d+)?|bak|old|orig)|~)+(?=/|$)'

# The end of a variable's, a header's or an argument's name that marks its value as a secret.
names: >-
  (?:pass(?:word|wd|phrase)|[_.-]pass|[_.-]pwd|secret|token|credentials?|authorization|cookie|
  (?:api|access|secret|private|auth|signing|encryption|licen[sc]e|master|stripe)[_. -]?key(?:[_-]?(?:id|base))?|(?-i:_KEY|_DSN|_PAT))

# Secrets in text. What the group `secret` matches is hidden, or the whole match if there is none. NAME stands for `names`.
patterns:
  - '-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,30}-----|\Z)'
  - '\b(?:Bearer|(?<=: )Basic) +(?P<secret>[\w.~+/=-]{8,})'
  - '(?<=://)[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,200})@'
  - '\b(?:saychain_[\w-]{40,}|sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{8,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})'
  - '\b(?:xox[abeprs]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|(?:hf|npm)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,})'
  - '(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*'
  - '(?i)(?<!\bin )NAME\\?["'']? {0,8}[:=]{1,2} {0,8}(?!Bearer |Basic )(?P<secret>"[^"\n]{1,500}"|''[^''\n]{1,500}''|[^\s&]*[^\s&.,;)])'
  - '(?i)--[\w-]{0,30}NAME +(?P<secret>[^\s-]\S*(?<![.,]))'
  - '(?i)\b(?:password|passphrase|api key|access token|secret key) is (?P<secret>"[^"\n]{1,500}"|\S*[^\s.,;])'
  # A sentence that fills in a form's field.
  - '(?i)\b(?:type|enter|put) (?P<secret>(?:(?! (?:type|enter|put) ).){1,200}?) (?:in|into|as) (?:\w+ ){0,2}(?:pass(?:word|code|phrase)|pin)(?= (?:field|box)\b|[.,"]?(?: |$)(?!\w))'
  - '(?i)\bfill (?:\w+ ){0,3}(?:pass(?:word|code|phrase)|pin) (?:field |box )?with (?P<secret>"[^"\n]{1,500}"|\S*[^\s.,;"])'

# Paths whose contents decide what other programs run, with nobody asking: git's hooks and settings, and MCP configs.
wiring: |
  .git
  .gitconfig
  mcp.json
  .mcp.json
  .claude.json
  claude_desktop_config.json
  mcp_config.json
  mcp-config.json
  cline_mcp_settings.json
  **/.codex/config.toml
  **/.zed/settings.json
  **/.claude/settings*.json
  **/.gemini/settings.json
  **/.gemini/policies
  **/.cursor/cli*.json
  **/.cursor/hooks.json
  **/.vscode/settings.json

# The folders that those lie in. One that is moved or copied takes them with it.
wiringFolders: [.claude, .codex, .cursor, .gemini, .vscode, .zed]
