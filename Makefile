# `make` only builds. The other targets first install what they lack, and say so.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

.PHONY: all run test test-sanitized test-pages test-targets test-faults test-witness test-dist lint format bench fuzz dist install clean

all:
	@test -f $(BUILD)/Makefile || cmake -S . -B $(BUILD) -G 'Unix Makefiles'
	@cmake --build $(BUILD) --target sandgauge -j $(JOBS)

run:
	@scripts/need build bubblewrap
	@$(MAKE) all
	$(BUILD)/sandgauge run --target bwrap --home fake
	@printf '\n%s\n  %s\n' "That was a demonstration in a made-up home. To measure your own agents, run this in a project's folder:" \
	  '$(abspath $(BUILD))/sandgauge audit'

test:
	@tests/run

test-targets:
	@tests/targets/run

test-sanitized:
	@KIND=sanitized tests/run --env SANDGAUGE=/opt/sandgauge/build/sanitized/sandgauge -- e2e -m 'not browser'

test-pages:
	@scripts/need chromium fonts-dejavu-core && scripts/need-npm page >/dev/null
	@tests/run e2e -m browser

test-faults:
	@scripts/need bubblewrap iproute2 python3-pytest strace && scripts/build-tests plain
	@tests/pytest --env STRIDE=1 -- faults

test-witness:
	@scripts/need bubblewrap git iproute2 ripgrep socat util-linux && scripts/build-tests plain
	@[ -x /usr/bin/node ] || scripts/need nodejs
	@scripts/need-npm srt >/dev/null
	@tests/witness/run

test-dist:
	@tests/dist/build && tests/dist/run

lint:
	@scripts/lint

format:
	@scripts/lint --fix

bench:
	@bench/run

fuzz:
	@tests/fuzz/run

dist:
	@scripts/dist

install: all
	DESTDIR='$(DESTDIR)' cmake --install $(BUILD) --prefix '$(PREFIX)'

clean:
	rm -rf $(BUILD) dist
