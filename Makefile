BINARIES := $(notdir $(wildcard bins/*))
TARGET_DIR := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
SETUP := tests/real/setup.sh
PLUGIN := bins/hookctl/src/plugin/hookset.js
TOOLS = $(shell $(SETUP) where)

# Building all targets makes every binary with the features of the test build, so that no test needs to
# build one again.
CARGO_TEST := cargo build --locked --workspace --all-targets && \
	HOOKSET_BIN_DIR="$(TARGET_DIR)/debug" cargo test --locked --workspace --no-fail-fast

.PHONY: help install uninstall test test-real lint check-types check-platforms test-wine check-packages bench dist example

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

install: ## Install every binary into Cargo's bin folder
	@for name in $(BINARIES); do cargo install --locked --path "bins/$$name" --target-dir "$(TARGET_DIR)" || exit; done

uninstall: ## Take the hooks out of all settings, then remove the binaries
	if hookctl help uninstall >/dev/null 2>&1; then ctl=hookctl; else ctl='cargo run --locked --quiet --package hookctl --'; fi; \
		$$ctl uninstall $$([ -t 0 ] && [ -t 2 ] || echo --yes)
	cargo uninstall $(BINARIES)

test: ## Run the tests that need only Rust and git
	$(CARGO_TEST)

test-real: ## Install the real client, dunst, formatters and more, and run the tests that need them
	$(SETUP) real
	$(CARGO_TEST) --tests -- --ignored

lint: ## Check formatting, clippy, rustdoc, shell scripts, workflows and the OpenCode plugin
	$(SETUP) lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --workspace --no-deps
	git ls-files -z '*.sh' '*.bash' .ci/run | xargs -0 shellcheck
	"$(TOOLS)/bin/actionlint"
	"$(TOOLS)/js-checks/.bin/biome" ci --error-on-warnings --indent-style space --line-width 120 $(PLUGIN)
	"$(TOOLS)/js-checks/.bin/tsc" --noEmit --allowJs --checkJs --strict --target esnext --module preserve \
		--typeRoots "$(TOOLS)/js-checks/@types" --types node $(PLUGIN)

check-types: ## Name what is new in the client's published types: the pinned ones, or those in the folder CLIENT_TYPES
	$(SETUP) real
	$(CARGO_TEST) --test sdk -- --ignored published_types

check-platforms: ## Type-check for macOS and Windows, with the oldest Rust that is supported
	$(SETUP) platforms
	PATH="$(TOOLS)/rust/bin:$$PATH" RUSTFLAGS='-D warnings' cargo check --locked --workspace --all-targets \
		--ignore-rust-version --keep-going --target-dir "$(TARGET_DIR)/platforms" \
		--target aarch64-apple-darwin --target x86_64-pc-windows-msvc

test-wine: ## Run the Windows build's tests under Wine
	tests/across/wine.sh $(ARGS)

check-packages: ## Install from the packages and from git, outside the checkout, and try each binary
	tests/across/packages.sh

example: ## Write settings.json.example from the hooks' manifests
	UPDATE_EXPECT=1 cargo test --locked --package hookset-across example_is

bench: ## Time everything; or some, as in `make bench ARGS=hook-log`
	$(SETUP) real peers
	cargo run --locked --release --package hookset-bench --example bench -- $(or $(ARGS),--static --peers --client)

dist: HOST = $(shell rustc --print host-tuple)
dist: NAME = hookset-$(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)-$(HOST)
dist: EXE = $(if $(findstring windows,$(HOST)),.exe)
dist: ## Build an archive of static binaries in dist/
	@for name in $(BINARIES); do cargo build --locked --release --config .cargo/static.toml --package "$$name" || exit; done
	rm -rf dist/$(NAME)
	mkdir -p dist/$(NAME)
	cp $(BINARIES:%="$(TARGET_DIR)/$(HOST)/release/%$(EXE)") dist/$(NAME)
	cp -R LICENSE README.md settings.json.example docs dist/$(NAME)
	tar -czf dist/$(NAME).tar.gz -C dist $(NAME)
	rm -r dist/$(NAME)
