package azuretest

import (
	"crypto/sha512"
	"encoding/base64"
	"slices"
	"strings"
)

// TakeAccountName gives the name of a storage account to somebody in another subscription.
func (s *Server) TakeAccountName(name string) {
	defer s.lock()()
	s.foreignAccounts = append(s.foreignAccounts, name)
}

// account returns the storage account with a name, or nil.
func (s *Server) account(name string) *resource {
	for _, r := range s.resources {
		if r.kind.name == storageAccounts && r.id.name() == name {
			return r
		}
	}
	return nil
}

func (s *Server) accountNameTaken(name string) bool {
	return s.account(name) != nil || slices.Contains(s.foreignAccounts, name)
}

func (s *Server) admitAccount(r, old *resource) error {
	if old == nil && s.accountNameTaken(r.id.name()) {
		return conflict("StorageAccountAlreadyTaken", "The storage account named %s is already taken.", r.id.name())
	}
	r.doc.set("properties.primaryEndpoints.blob", "https://"+r.id.name()+s.cloud.blobs+"/")
	r.doc.setDefault("properties.allowBlobPublicAccess", false)
	return nil
}

func blobService(account *resource) id { return account.id.child("blobServices", "default") }

func (s *Server) addBlobService(account *resource) { s.imply(blobService(account), Object{}) }

func (s *Server) admitContainer(r, _ *resource) error {
	r.doc.setDefault("properties.publicAccess", "None")
	if account := s.lookup(r.id.parent().parent()); !r.doc.is("properties.publicAccess", "None") && !account.doc.is("properties.allowBlobPublicAccess", "true") {
		return conflict("PublicAccessNotPermitted", "Public access is not permitted on this storage account.")
	}
	return nil
}

func (s *Server) checkAccountName(r *request) (reply, error) {
	switch name := r.body.Text("name"); {
	case !strings.EqualFold(r.body.Text("type"), storageAccounts):
		return reply{}, invalid("InvalidRequestContent", "The type must be %s.", storageAccounts)
	case !accountNames.MatchString(name):
		return ok(Object{"nameAvailable": false, "reason": "AccountNameInvalid", "message": name + " is not a valid storage account name."})
	case s.accountNameTaken(name):
		return ok(Object{"nameAvailable": false, "reason": "AlreadyExists", "message": "The storage account named " + name + " is already taken."})
	}
	return ok(Object{"nameAvailable": true})
}

// accountKey is both of an account's keys.
func accountKey(account *resource) []byte {
	sum := sha512.Sum512([]byte(account.incarnation))
	return sum[:]
}

func (s *Server) listKeys(r *request) (reply, error) {
	account, err := s.subject(r)
	if err != nil {
		return reply{}, err
	}
	if account.state != succeeded {
		return reply{}, conflict("StorageAccountIsNotProvisioned", "The storage account is in the state %s.", account.state)
	}
	key := base64.StdEncoding.EncodeToString(accountKey(account))
	return ok(Object{"keys": []Object{{"keyName": "key1", "permissions": "Full", "value": key}, {"keyName": "key2", "permissions": "Full", "value": key}}})
}
