export CGO_ENABLED := 0

.PHONY: build test lint docs package bench bench-clouds bench-local bench-operator

# Both programs, side by side in bin/.
build:
	go build -o bin/ ./cmd/...

test:
	scripts/test

lint:
	scripts/lint

# The references in docs/ that come from the code.
docs:
	go generate ./internal/schema
	go run ./tools/manual

# Archives and Debian packages, in dist/.
package:
	scripts/package

# Whole commands beside openshift-install: make bench PEER=path/to/openshift-install
bench: build
	go run ./bench/commands -slipway bin/slipway -peer "$(PEER)"

# The same on the stand-ins for AWS and Azure. Needs Linux, moto_server and azurite-blob.
bench-clouds: build
	go run ./bench/commands -clouds -slipway bin/slipway -peer "$(PEER)"

# A local cluster beside kubeadm on the same nodes. Needs root.
bench-local: build
	go build -o bin/bench-local ./bench/local
	bin/bench-local

# Roll-outs on real nodes, and the controllers with 500 simulated ones. Needs root, kubectl and kube-apiserver.
bench-operator:
	go test -tags e2e -run '^$$' -bench RollOut -benchtime 5x ./test/e2e
	go test -run '^$$' -bench Operator -benchtime 1x ./bench/operator
