package kube

import (
	"errors"
	"net"
	"net/url"
	"os"
	"syscall"
	"testing"
)

func TestAFailedCallIsToldByItsCause(t *testing.T) {
	call := func(err error) error {
		return cause(&url.Error{Op: "Get", URL: "https://api.example.test:6443/version", Err: &net.OpError{Op: "dial", Net: "tcp", Err: err}})
	}
	if err := call(os.NewSyscallError("connect", syscall.ECONNREFUSED)); err.Error() != "connect: connection refused" || !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("a refused connection gave %q", err)
	}
	if err := call(&net.DNSError{Name: "api.example.test", Server: "192.0.2.1:53", Err: "no such host"}); err.Error() != "api.example.test does not resolve: no such host" {
		t.Errorf("an unknown name gave %q", err)
	}
}
