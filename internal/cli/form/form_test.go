package form

import (
	"os"
	"testing"

	"github.com/creack/pty"
)

func TestOnlyYesConfirmsARemoval(t *testing.T) {
	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer terminal.Close()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = terminal
	const ctrlD = "\x04"
	for keys, agrees := range map[string]bool{"y\n": true, "Yes\n": true, "\n": false, "no\n": false, "yesterday\n": false, ctrlD: false} {
		if _, err := keyboard.WriteString(keys); err != nil {
			t.Fatal(err)
		}
		if err := ConfirmRemoval(t.Context(), "Remove it?"); (err == nil) != agrees {
			t.Errorf("%q gave %v", keys, err)
		}
	}
}
