//go:build linux

package gather_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/crypto/ssh"
)

func TestEmptyAgentWithAGoodKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.runAgent()
	host := u.machine("bootstrap").start()
	u.gather(1, "--bootstrap", host.address).has("no key was accepted", "there was none to try; the SSH agent has no keys")
	u.gather(0, "--bootstrap", host.address, "--key", u.key.path)
	u.bundle().hasHost("bootstrap", host)
}

// The bootstrap host trusts only the key that openshift-install generated, and the master only the last of more keys than it lets one try.
func TestEachHostGetsTheKeyThatItTrusts(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	generated := newKey(t, filepath.Join(u.home, "generated"))
	state := map[string]map[string][]byte{"*tls.BootstrapSSHKeyPair": {"Priv": must(os.ReadFile(generated.path))}}
	write(t, filepath.Join(u.dir, ".openshift_install_state.json"), string(must(json.Marshal(state))))
	var held []keyPair
	for i := range 8 {
		held = append(held, newKey(t, filepath.Join(u.home, fmt.Sprint("wrong", i))))
	}
	u.runAgent(append(held, u.key)...)
	bootstrap, master := newMachine(t, "bootstrap", generated.public).start(), u.machine("master").start("MaxAuthTries 3")
	bootstrap.learn("m0", master.address)
	u.gather(0, "--bootstrap", bootstrap.address, "--master", "m0")
	u.bundle().hasHost("bootstrap", bootstrap)
	u.bundle().hasHost("control-plane/m0", master)
	text{t, "the master's log", master.log()}.has("maximum authentication attempts exceeded")
}

func TestKeysThatCannotWork(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host := u.machine("bootstrap").start()
	public := write(t, u.key.path+".pub", u.key.public)
	locked := write(t, filepath.Join(u.home, ".ssh/id_locked"), string(pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(u.key.private, "", []byte("open"))))))
	wrong, usual := newKey(t, filepath.Join(u.home, "wrong")), newKey(t, filepath.Join(u.home, ".ssh/id_ed25519"))
	for key, message := range map[string]string{
		public:                  "is a public key; name its private half",
		locked:                  "has a passphrase; load it into an SSH agent with ssh-add",
		u.key.path + ".lost":    "cannot be read: no such file",
		host.path("etc/passwd"): "is not a private key",
		wrong.path:              fmt.Sprintf("(tried %s, %s; %s has a passphrase", wrong.path, usual.path, locked),
	} {
		u.gather(1, "--bootstrap", host.address, "--key", key).has(message)
	}
	u.runAgent(u.key)
	u.gather(0, "--bootstrap", host.address, "--key", locked).has("only if your SSH agent holds it")
}

func TestChangedHostKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	write(t, filepath.Join(u.home, ".ssh/any name"), string(must(os.ReadFile(u.key.path))))
	host := u.machine("bootstrap").start()
	u.gather(0, "--bootstrap", host.address)
	u.gather(0, "--bootstrap", host.address)
	host.stop()
	newKey(t, host.path("host_key"))
	host.start()
	record := filepath.Join(u.dir, ".known_hosts")
	u.gather(1, "--bootstrap", host.address).has("its host key has changed to SHA256:", "delete line 1 of "+record)
	text{t, "the host's log", host.log()}.lacks("Accepted")
}
