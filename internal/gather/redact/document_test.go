package redact

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func TestDocuments(t *testing.T) {
	// Each must lose "gone" and 4242, and keep "kept".
	for _, text := range []string{
		"data: {a: gone}\nkind: Secret\nmetadata: {name: kept}\n---\nkind: Secret\nstringData: {b: 4242}\n",
		`{"kind": "SecretList", "items": [{"metadata": {"name": "kept"}, "type": "Opaque", "data": {"a": "gone"}}]}`,
		`{"kind": "Secret", "metadata": {"name": "kept", "annotations": {"last-applied": "{\"kind\":\"Secret\",\"data\":{\"a\":\"gone\"}}"}}}`,
		"files: [{path: kept, contents: {source: gone}, append: [{source: gone}]}]\nunits: [{name: kept, contents: gone}]\n",
		`{"merge": [{"source": "kept", "httpHeaders": [{"name": "X", "value": "gone"}]}], "users": [{"passwordHash": "gone"}]}`,
		`{"env": [{"name": "DB_PASSWORD", "value": "gone"}, {"name": "LEVEL", "value": "kept"}], "args": ["--password", "gone"]}`,
		`[{"Config": {"Env": ["kept=gone"]}, "envs": [{"key": "A", "value": "gone"}]}]`,
		"kind: ConfigMap\ndata:\n  install-config: |\n    user: kept\n    password: gone\n  cloud.conf: '{\"aadClientSecret\": \"gone\"}'\n",
		"kind: ControllerConfig\nspec: {internalRegistryPullSecret: gone, pullSecret: {name: kept}}\n",
		`{"script": "kind: Secret\n\tdata: gone", "name": "kept"}`,
		"kind: ConfigMap\nmetadata: {name: kept}\n# ---\n# kind: Secret\n# data: {a: gone}\n",
		"kind: Secret\nmetadata: {name: kept}\ndata: {a: gone}\ndata: {}\n",
		"# password=gone\nname: kept\n",
		"not: [YAML, kept, password=gone\n",
		"\ufeffkind: Secret\r\nmetadata: {name: kept}\r\ndata: {a: gone}\r\n",
	} {
		got, err := knowing().Document([]byte(text))
		if s := string(got); err != nil || strings.Contains(s, "gone") || strings.Contains(s, "4242") || !strings.Contains(s, "kept") {
			t.Errorf("%s\ngives %v:\n%s", text, err, got)
		}
	}
}

func TestHarmlessYAMLKeepsItsLines(t *testing.T) {
	const text = "# Mine.\nkind: ConfigMap\n\ndata: {z: '1', a: b}\n"
	if got, err := knowing().Document([]byte(text)); err != nil || string(got) != text {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestJSONKeepsItsNumbersAndLogLines(t *testing.T) {
	const text = "{\n  \"limit\": 9223372036854775807,\n  \"log\": \"b app: one\\na app: token=%s\\nb app: three\"\n}\n"
	if got, err := knowing().Document(fmt.Appendf(nil, text, "x")); err != nil || string(got) != fmt.Sprintf(text, Hidden) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWhatCannotBeReadIsLeftOut(t *testing.T) {
	for _, text := range []string{"kind: Secret\ndata:\n\ta: b\n", `{"contents": {"source": "x"`, "\x00\x01binary"} {
		if got, err := knowing().Document([]byte(text)); !errors.Is(err, ErrOpaque) {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

func TestLearning(t *testing.T) {
	var known Known
	pull := `{"auths": {"registry.example.com": {"auth": "` + encode64("me:secret-01") + `", "email": "public-01@example.com"}}}`
	manifest := "kind: Secret\nmetadata: {name: public-02}\ndata: {a: " + encode64("secret-02") + ", azure_region: " + encode64("public-03") + "}\n" +
		"stringData: {credentials: \"[default]\\naws_secret_access_key = secret-03\\n\"}\n"
	for _, file := range []string{
		"pullSecret: " + strconv.Quote(pull) + "\nproxy: {httpProxy: 'http://public-04:secret%2D04@proxy'}\n",
		`{"files": [{"mode": 420, "contents": {"source": "data:;base64,` + encode64(zipped(manifest)) + `"}},
			{"mode": 384, "contents": {"source": "data:,secret-05"}}, {"mode": 420, "contents": {"source": "data:,public-05"}}]}`,
		`{"httpHeaders": [{"name": "Authorization", "value": "Bearer secret-06"}], "tokens": {"master": "secret-07"}}`,
		`{"Priv": "` + encode64("-----BEGIN EC PRIVATE KEY-----\n"+keyLine+"\n-----END EC PRIVATE KEY-----\n") + `"}`,
	} {
		known.Learn([]byte(file))
	}
	got := New(known).String("secret-01 secret-02 secret-03 secret-04 secret-05 secret-06 secret-07 " + keyLine + " public-01 public-02 public-03 public-04 public-05")
	if want := strings.Repeat(Hidden+" ", 8) + "public-01 public-02 public-03 public-04 public-05"; got != want {
		t.Errorf("got %s", got)
	}
}
