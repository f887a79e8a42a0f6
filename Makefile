export CGO_ENABLED := 0

.PHONY: build test lint bench bench-local

# Both programs, side by side in bin/.
build:
	go build -o bin/ ./cmd/...

test:
	scripts/test

lint:
	scripts/lint

# Whole commands beside openshift-install: make bench PEER=path/to/openshift-install
bench: build
	go run ./bench/commands -slipway bin/slipway -peer "$(PEER)"

# A local cluster beside kubeadm on the same nodes. Needs root.
bench-local: build
	go build -o bin/bench-local ./bench/local
	bin/bench-local
