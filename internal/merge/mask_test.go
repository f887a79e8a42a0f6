package merge

import (
	"fmt"
	"strings"
	"testing"
)

func TestSecretsAreMasked(t *testing.T) {
	for _, template := range []string{
		`{kind: Secret, data: {name: $}}`,
		`{kind: Secret, stringData: {config: $}}`,
		`{kind: Secret, metadata: {annotations: {last-applied: $}}}`,
		`{kind: List, items: [{kind: Secret, data: {a: $}}]}`,
		`{users: [{name: admin, user: {client-key-data: $}}]}`,
		`{users: [{name: admin, user: {token: $}}]}`,
		`{passwd: {users: [{name: core, passwordHash: $}]}}`,
		`{password: {value: $}}`,
		`{pullSecret: $}`,
		`{auths: {registry.example: {other: $}}}`,
		`{data: {tls.key: $}}`,
		`{data: {pem: "-----BEGIN EC PRIVATE KEY-----\n$\n"}}`,
		`{ignition: {config: {merge: [{source: "https://a", httpHeaders: [{name: X-Pool, value: $}]}]}}}`,
		`{ignition: {config: {merge: [{source: "data:,$"}]}}}`,
		`{storage: {files: [{path: /a, contents: {source: "https://a/$"}}]}}`,
		`{storage: {files: [{path: /a, append: [{source: $}]}]}}`,
		`{systemd: {units: [{name: a.service, contents: $}]}}`,
		`{env: [{name: A, value: $}]}`,
		`{httpProxy: "http://me:$@proxy:3128"}`,
		`{httpProxy: "http://me:a@b/$@proxy:3128"}`,
		`{url: "https://$@git.example/a"}`,
		`{url: "https://store.example/a?sig=$"}`,
		`{l: [{name: "http://me:$@proxy"}]}`,
		`{args: ["--token=$"]}`,
		`{data: {install-config: "proxy:\n  httpProxy: http://me:$@proxy\nfips: true\n"}}`,
		`{data: {install-config: "pullSecret: |\n  one\n\n  $\nfips: true\n"}}`,
		`{data: {install-config: "pullSecret:\n  '$'\nfips: true\n"}}`,
		`{data: {config: "{\"aadClientSecret\": \"$\"}"}}`,
		`{data: {config: "[default]\naws_secret_access_key = $\n"}}`,
		`{data: {script: "curl -H 'X: Bearer $'"}}`,
	} {
		version := func(secret string) string { return strings.ReplaceAll(template, "$", secret) }
		a, b, c := version("hunter1"), version("hunter2"), version("hunter3")
		_, conflicts := mergeText(t, "test.yaml", a, b, c, Refuse)
		changed, added := Diff(parse(t, a), parse(t, b)), Diff(parse(t, "{}"), parse(t, a))
		if shown := fmt.Sprint(conflicts, changed, added); strings.Contains(shown, "hunter") || !strings.Contains(shown, Hidden) {
			t.Errorf("%s shows as %s", template, shown)
		}
	}
}

func TestWhatIsNoSecretShows(t *testing.T) {
	for _, template := range []string{
		`{kind: Secret, metadata: {labels: {team: $}}}`,
		`{kind: ConfigMap, data: {size: $}}`,
		`{credentialsSecret: {name: $}}`,
		`{passwd: {users: [{name: core, groups: [$]}]}}`,
		`{storage: {files: [{path: /a, user: {name: $}}]}}`,
		`{httpProxy: "http://me:word@$:3128"}`,
		`{data: {install-config: "pullSecret: x\nbaseDomain: $\n"}}`,
	} {
		changes := Diff(parse(t, strings.ReplaceAll(template, "$", "before")), parse(t, strings.ReplaceAll(template, "$", "after")))
		if len(changes) != 1 || !strings.Contains(changes[0].Old, "before") || !strings.Contains(changes[0].New, "after") {
			t.Errorf("%s shows as %v", template, changes)
		}
	}
}
