package form

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// ConfirmRemoval returns an error unless the user agrees to a question about removing something.
func ConfirmRemoval(ctx context.Context, question string) error {
	refused := errors.New("Nothing was removed; --dry-run lists what would be, and --yes agrees")
	// What was typed before the question was on the screen is no answer to it.
	if !attended() || discardInput(int(os.Stdin.Fd())) != nil {
		return fmt.Errorf("%s %w", question, refused)
	}
	typed, _ := prompt(ctx, question+" [y/N] ", false) // No answer is no.
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(typed)) {
		return refused
	}
	return nil
}
