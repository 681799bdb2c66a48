# What a misheard word is likelier to have been, beyond how common it is in English at large.

# Words that people name files and folders with, and that developers dictate.
names: >-
  about access accounts actions adapters address admin agenda alerts alpha analysis analytics android answers api app
  apps archive archives articles artifacts assets attachments audio audit auth authors backend backlog backup backups
  banner base baseline batch bench benchmarks beta billing bin blog body books bootstrap branch budget bugs build builds
  bundle cache calendar cards cart catalog certs changelog changes chapter chapters charts chat checklist checkout ci
  classes cleanup cli client clients cloud cmd code colors commands comments common components compose conf config
  configs constants contacts content context contracts controllers copy core coverage credits cron current customers
  daily dashboard data database datasets db debug default defaults demo deploy deps design designs desktop dev diagrams
  diary diff dist doc docker docs documents done downloads draft drafts drivers dump editor email emails empty engine
  env error errors events example examples expenses experiments export exports extras faq features feedback figures
  files filters final finance finished fixtures fonts footer format forms frontend functions gallery game gateway git
  goals graphs guide guides handler handlers header health hello help helper helpers history home hooks icons ideas
  images img import imports inbox include incoming index info infra init input install internal intro inventory invoice
  invoices ios issues items jobs journal keys labels latest launch layout layouts legacy legal letters lib library
  license links lint list loader local locales lock log logger login logo logs mail main manifest manual maps media
  meeting meetings memo menu messages meta metrics middleware migrations minutes misc mobile mock mocks model models
  modules monitor monthly music names navbar network new news nightly note notebooks notes old orders original out
  outbox outgoing outline output outputs overview package packages pages papers parser patch patches payload payments
  pending people personal photos pictures pipeline pkg plan plans player playground plots plugins policy posts preview
  previous prices private processed prod production products profile project projects proposal prototype proxy public
  published queries query questions queue quotes raw readme receipts recipes records recordings reference release
  releases reminders repo report reports requests requirements research resources results resume retro review reviews
  roadmap router routes rules runner runs sales sample samples sandbox schedule schema schemas scores scratch
  screenshots screens script scripts search secrets security seed seeds sent server service services session settings
  setup shared shell shopping sidebar signup site sitemap sketches slides snapshot snapshots snippets sounds source spec
  specs sprint sql src stable staging standup start state static stats status storage store story style styles summary
  support sync system tables tags target tasks taxes team temp template templates terms test testing tests theme themes
  thumbnails tickets timeline tmp todo tokens tools total tracker training translations trash travel tutorial types ui
  update updates upload uploads user users util utils validator vendor version videos view views web webhook website
  weekly welcome widgets wiki work worker workers workflows
terms: >-
  async axios bash boolean changeset chmod csv django dockerfile dotenv enum eslint fixme frontmatter github gitignore
  gitlab golang grafana graphql grep grpc gzip hostname hotfix html http https json kotlin kubectl kubernetes lodash
  localhost lockfile makefile markdown mkdir mongo mypy mysql namespace nginx npm npx numpy oauth pandas pip pnpm
  postgres pytest redis refactor regex rollback rsync runtime sqlite ssh stderr stdin stdout sudo terraform timeout
  timestamp tsconfig typescript url utf uuid vite webpack yaml

# Whole names that are made again and again.
usualFiles: >-
  readme.md changelog.md todo.md notes.txt todo.txt requirements.txt robots.txt index.html index.js index.ts style.css
  main.py app.py utils.py setup.py conftest.py init.py main.go package.json tsconfig.json config.json pyproject.toml

# Most often met first.
usualExtensions: txt md py js json ts html css csv log yml yaml sh toml go rs tsx jsx sql xml ini cfg conf env pdf png
  jpg java c h cpp rb php lock tmp bak backup old zip
otherExtensions: 7z adoc aac ai apk asm astro avi bat bib bin bmp bz2 cc cer cjs class clj cmake cmd crt cs csproj cu
  dart dat db deb diff dll dmg doc docx dot eml epub erl ex example exe exs fish flac fs gif glsl gql gradle graphql gz
  hcl heic hpp hs htm ico ics img ipynb iso jar jinja jl jpeg jsonl key kt kts less local lua m m4a mdx mjs mk ml mkv mod
  mov mp3 mp4 nix npy obj odt ogg onnx orig out parquet patch pem pid pkl pl plist po pptx properties proto ps1 psd pub
  pyc pyi r rar rpm rst rtf sass scala scss so sqlite sum svelte svg swift tar tex tf tgz tiff tpl tsv ttf vim vue wasm
  wav webm webp whl woff xls xlsx xz zig zsh
