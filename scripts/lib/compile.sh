# shellcheck shell=bash

# compile FOLDER [BUN FLAGS...]: writes FOLDER/umbriel-mcp.
# Split into chunks of bytecode, a command loads only the code that it runs, and parses none of it.
# The two definitions keep the builder's own paths, which a library mentions but does not need, out of the executable.
compile() {
  local folder=$1
  shift
  bun build --compile --minify --bytecode --splitting --format=esm \
    --no-compile-autoload-dotenv --no-compile-autoload-bunfig \
    --define '__dirname="/"' --define '__filename="/"' \
    --root src --outfile "$folder/umbriel-mcp" "$@" src/main.ts src/screen/ocr/worker.ts >/dev/null
}
