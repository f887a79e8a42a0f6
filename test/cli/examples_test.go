package cli_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"slipway/internal/cli"
	"slipway/internal/testutil"
)

var (
	// invocation finds our command's arguments, up to what the shell would keep for itself.
	invocation = regexp.MustCompile(`(?m)^(?:    |\$ |source <\()?(?:sudo )?(?:bin/)?(?:slipway|openshift-install) ([a-z][^#|>)\n]*)`)
	// selfContained matches a script's first lines that need no cluster, cloud or registry.
	selfContained = regexp.MustCompile(`^(((slipway|openshift-install) (create (manifests|ignition-configs)|diff|explain|schema|validate)|sed|export|ln|:)( .*)?\n)*`)
)

// pages returns the manual's, by name. Each command's help is among them, in commands.md.
func pages() map[string]string {
	all := map[string]string{}
	for _, path := range append(must(filepath.Glob("../../docs/*.md")), "../../README.md") {
		all[filepath.Base(path)] = string(must(os.ReadFile(path)))
	}
	return all
}

func TestEveryCommandLineInTheManualIsOneThatWeTake(t *testing.T) {
	checked := 0
	for name, page := range pages() {
		for _, match := range invocation.FindAllStringSubmatch(page, -1) {
			cmd, rest, err := cli.Root().Find(strings.Fields(match[1]))
			err = cmp.Or(err, cmd.ParseFlags(rest), cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups())
			if checked++; err != nil || cmd.HasSubCommands() {
				t.Errorf("%s: %q is not a whole command: %v", name, match[0], err)
			}
		}
	}
	if checked < 50 {
		t.Errorf("found only %d command lines", checked)
	}
}

// Each page's scripts run in turn, each as far as it needs nothing outside the directory.
func TestTheManualsExamplesWork(t *testing.T) {
	t.Parallel()
	for name, page := range pages() {
		if name == "commands.md" {
			continue // Its examples are alternatives, not steps.
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, text := range testutil.Examples(page, "yaml") {
				if strings.Contains(text, "baseDomain:") {
					newUser(t, text).run(0, "validate")
				}
			}
			u := newUser(t, "")
			u.write("demo/install-config.yaml", config)
			u.program = "bash"
			for _, script := range testutil.Examples(page, "sh") {
				u.run(0, "-ec", "mkdir -p ~/bin\n"+selfContained.FindString(script))
			}
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	all := pages()
	link, heading, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^\w -]`)
	for name, page := range all {
		dir := "../../docs"
		if name == "README.md" {
			dir = "../.."
		}
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			file, anchor := cmp.Or(match[1], name), match[2]
			_, err := os.Stat(filepath.Join(dir, file))
			found := anchor == ""
			for _, title := range heading.FindAllStringSubmatch(all[filepath.Base(file)], -1) {
				found = found || anchor == strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(title[1], "")), " ", "-")
			}
			if err != nil || !found {
				t.Errorf("%s: %s leads nowhere", name, match[0])
			}
		}
	}
}
