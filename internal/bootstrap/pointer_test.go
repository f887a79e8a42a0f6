package bootstrap

import (
	"strings"
	"testing"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_2"
	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	"github.com/google/go-cmp/cmp"
)

func marshal(t *testing.T, config ignition.Config) string {
	t.Helper()
	data, err := Marshal(config)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestIgnitionReadsBackWhatWasMarshalled(t *testing.T) {
	config := Pointer("api-int.example.com", "worker", []byte("root"), "token")
	config.Storage.Files = []ignition.File{File("/etc/empty", 0, nil), File("/etc/binary", 0o755, []byte{0, 0xff})}
	config.Systemd.Units = []ignition.Unit{Unit("a.service", "[Install]\nWantedBy=multi-user.target\n", true), Unit("b.service", "", false)}
	config.Passwd.Users = []ignition.PasswdUser{CoreUser("key", "", "key")}
	text := marshal(t, config)
	parsed, report, err := ignitionconfig.Parse([]byte(text))
	if err != nil || len(report.Entries) > 0 || strings.Contains(text, "{}") {
		t.Fatalf("%v\n%s\n%s", err, report, text)
	}
	if diff := cmp.Diff(config, parsed); diff != "" {
		t.Error(diff)
	}
}

func TestAdditionsCarryNeitherTheTokenNorTheSource(t *testing.T) {
	pointer := marshal(t, Pointer("api-int.example.com", "worker", []byte("root"), "token"))
	if want := `"httpHeaders":[{"name":"Authorization","value":"Bearer token"}],"source":"https://api-int.example.com:22623/config/worker"`; !strings.Contains(pointer, want) {
		t.Fatalf("got %s", pointer)
	}
	for sections, want := range map[string]string{
		`"storage": {}`: "",
		`"storage": {"files": [{"path": "/mine"}]}`: `{"ignition":{"version":"3.4.0"},"storage":{"files":[{"path":"/mine"}]}}`,
	} {
		edited := strings.Replace("{"+sections+","+pointer[1:], "3.2.0", "3.4.0", 1)
		whole, additions, err := ReadPointer([]byte(edited))
		if err != nil || string(additions) != want || !strings.Contains(string(whole), "Bearer token") {
			t.Errorf("got %s\nand %s, %v", whole, additions, err)
		}
	}
}
