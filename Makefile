BINARIES := $(notdir $(wildcard bins/*))
TARGET_DIR := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
PACKAGES := --package 'hook-*' --package hookctl
INSTALL_DIR := $(or $(CARGO_INSTALL_ROOT),$(CARGO_HOME),$(HOME)/.cargo)/bin
EXE := $(if $(filter Windows_NT,$(OS)),.exe)
SETUP := tests/real/setup.sh
PLUGIN := bins/hookctl/src/plugin/hookset.js
BENCH := cargo run --locked --profile local --package hookset-bench --example bench --
TOOLS = $(shell $(SETUP) where)

# Building all targets makes every binary with the features of the test build, so that no test needs to
# build one again.
CARGO_TEST := cargo build --locked --workspace --all-targets && \
	HOOKSET_BIN_DIR="$(TARGET_DIR)/debug" cargo test --locked --workspace --no-fail-fast

.PHONY: help install uninstall test test-real lint check-types check-platforms test-wine check-packages bench link-order dist example

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

# `cargo install` takes one package at a time, and would build the shared crates again for each.
install: ## Install every binary into Cargo's bin folder
	cargo build --locked --profile local --target-dir "$(TARGET_DIR)" $(PACKAGES)
	mkdir -p "$(INSTALL_DIR)"
	cd "$(TARGET_DIR)/local" && install $(BINARIES:%=%$(EXE)) "$(INSTALL_DIR)"
	@echo "Installed in $(INSTALL_DIR). Next, run \`hookctl init\` in a project."

uninstall: ## Take the hooks out of all settings, then remove the binaries
	if hookctl help uninstall >/dev/null 2>&1; then ctl=hookctl; else ctl='cargo run --locked --quiet --package hookctl --'; fi; \
		$$ctl uninstall $$([ -t 0 ] && [ -t 2 ] || echo --yes)
	@for name in $(BINARIES); do cargo uninstall --quiet "$$name" 2>/dev/null || rm -f "$(INSTALL_DIR)/$$name$(EXE)"; done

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
	$(BENCH) $(or $(ARGS),--peers --client)

link-order: ## List anew the functions that ordinary calls run, for the linker (needs valgrind)
	CARGO_PROFILE_LOCAL_STRIP=false $(BENCH) --order

dist: ## Build an archive and a Python wheel of static binaries in dist/
	$(SETUP) dist
	cargo build --locked --release --config .cargo/static.toml --target-dir "$(TARGET_DIR)" $(PACKAGES)
	.ci/package.sh "$(TARGET_DIR)/$$(rustc --print host-tuple)/release" dist
