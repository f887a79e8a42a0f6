package remote_test

import (
	"fmt"
	"testing"

	"slipway/internal/gather/remote"
)

func TestParseAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"192.0.2.1, 192.0.2.2\t192.0.2.1:22\n": "[192.0.2.1 192.0.2.2]",
		"Master-0.example.com.,m1:2222":        "[master-0.example.com. m1:2222]",
		"2001:DB8::0:1 [2001:db8::1]":          "[2001:db8::1]",
		"[2001:db8::1]:2222 fe80::1%eth0":      "[[2001:db8::1]:2222 fe80::1%eth0]",
		" , ":                                  "[]",
	} {
		if got, err := remote.ParseAddresses(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q gives %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"core@m0", "-oX=y", "a;b", "$HOME", "../m0", "m0:0", "m0:65536", "m0:", ":22", "192.0.2.300", "192.0.2", "[::1", "fe80::1%../x", "ssh://m0"} {
		if got, err := remote.ParseAddresses(text); err == nil {
			t.Errorf("%q is taken for %v", text, got)
		}
	}
}
