package azuretest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

const (
	osDisk     = "properties.storageProfile.osDisk"
	dataDisks  = "properties.storageProfile.dataDisks"
	osProfile  = "properties.osProfile"
	customData = osProfile + ".customData"
	machineNIC = "properties.networkProfile.networkInterfaces"

	maxCustomData = 65535
	faultDomains  = 2
)

func (s *Server) admitMachine(r, old *resource) error {
	if old != nil {
		return s.updateMachine(r, old)
	}
	z := sizeOf(r)
	if err := cmp.Or(s.checkSize(r, z), checkOSProfile(r.doc.Object(osProfile)), s.checkImage(r, z), s.checkCores(r, z), s.nameDisks(r)); err != nil {
		return err
	}
	r.doc.set("properties.vmId", guid("machine", r.id.key()))
	s.admitPrincipals(r)
	r.references = referencesOf(r)
	return nil
}

// updateMachine keeps what a client cannot know or need not repeat.
func (s *Server) updateMachine(r, old *resource) error {
	for _, path := range []string{customData, osDisk + ".name", osDisk + ".deleteOption", osDisk + ".managedDisk.id", osDisk + ".managedDisk.storageAccountType", "properties.vmId"} {
		if old.doc.has(path) {
			r.doc.setDefault(path, old.doc.Text(path))
		}
	}
	s.admitPrincipals(r)
	r.references = referencesOf(r)
	return unchanged(r, old, customData, osDisk+".name", osProfile+".adminUsername", osProfile+".linuxConfiguration.ssh.publicKeys.keyData", "properties.availabilitySet.id")
}

func (s *Server) checkSize(r *resource, z size) error {
	zones := r.doc.Texts("zones")
	switch {
	case z.name == "":
		return invalid("InvalidParameter", "There is no size %s.", r.doc.Text("properties.hardwareProfile.vmSize"))
	case z.name == ForbiddenSize || z.name == RestrictedSize && slices.Contains(zones, "2"):
		return conflict("SkuNotAvailable", "The size %s is not available there.", z.name)
	case len(zones) > 1 || len(zones) == 1 && r.doc.has("properties.availabilitySet"):
		return invalid("InvalidParameter", "A machine is in one zone, or in an availability set.")
	}
	needs := map[string]bool{
		premium:      strings.HasPrefix(r.doc.Text(osDisk+".managedDisk.storageAccountType"), "Premium"),
		atHost:       r.doc.is("properties.securityProfile.encryptionAtHost", "true"),
		ultra:        r.doc.is("properties.additionalCapabilities.ultraSSDEnabled", "true"),
		confidential: r.doc.is("properties.securityProfile.securityType", "ConfidentialVM"),
	}
	for _, nic := range r.doc.Texts(machineNIC + ".id") {
		needs[accelerated] = needs[accelerated] || s.lookup(id(nic)).doc.is("properties.enableAcceleratedNetworking", "true")
	}
	for capability, needed := range needs {
		if needed && !z.can(capability) {
			return invalid("InvalidParameter", "The size %s lacks %s.", z.name, capability)
		}
	}
	return nil
}

var reservedUsers = []string{"admin", "administrator", "root", "user", "test", "guest"}

func checkOSProfile(profile Object) error {
	user, keys := profile.Text("adminUsername"), profile.Objects("linuxConfiguration.ssh.publicKeys")
	data, err := base64.StdEncoding.DecodeString(profile.Text("customData"))
	switch {
	case err != nil || len(data) > maxCustomData:
		return invalid("InvalidParameter", "Custom data must be at most %d bytes, in base64.", maxCustomData)
	case !shortNames.MatchString(profile.Text("computerName")) || strings.Contains(profile.Text("computerName"), "_"):
		return invalid("InvalidParameter", "The computer name %q is not a Linux host name of at most 64 characters.", profile.Text("computerName"))
	case user == "" || slices.Contains(reservedUsers, user):
		return invalid("InvalidParameter", "%q cannot be the administrator's name.", user)
	case profile.is("linuxConfiguration.disablePasswordAuthentication", "true") && len(keys) == 0,
		!profile.is("linuxConfiguration.disablePasswordAuthentication", "true") && len(profile.Text("adminPassword")) < 6:
		return invalid("InvalidParameter", "The administrator needs a password, or a key if passwords are off.")
	}
	for _, key := range keys {
		parsed, _, _, _, err := ssh.ParseAuthorizedKey([]byte(key.Text("keyData")))
		if err != nil || parsed.Type() != ssh.KeyAlgoRSA && parsed.Type() != ssh.KeyAlgoED25519 || key.Text("path") != "/home/"+user+"/.ssh/authorized_keys" {
			return invalid("InvalidParameter", "An SSH key must be RSA or Ed25519, and go in the administrator's authorized_keys.")
		}
	}
	return nil
}

func disksOf(machine *resource) []Object {
	return append(machine.doc.Objects(osDisk), machine.doc.Objects(dataDisks)...)
}

// nameDisks gives an ID to each disk that is to be made. One that an earlier machine left is in the way.
func (s *Server) nameDisks(r *resource) error {
	for n, disk := range disksOf(r) {
		if disk.is("createOption", "Attach") {
			continue
		}
		disk.setDefault("name", fmt.Sprintf("%s_disk%d_%s", r.id.name(), n+1, guid(r.id)[:8]))
		i := r.id.group().shouted().child("providers/"+disks, disk.Text("name"))
		switch {
		case !networkNames.MatchString(i.name()):
			return invalid("InvalidParameter", "%s cannot be the name of a disk.", i.name())
		case s.lookup(i) != nil:
			return conflict("ConflictingUserInput", "The disk %s already exists, and can only be attached.", i.name())
		}
		disk.set("managedDisk.id", string(i))
		disk.setDefault("managedDisk.storageAccountType", "Standard_LRS")
		disk.setDefault("deleteOption", "Detach")
	}
	return nil
}

// addDisks makes a new machine's disks, which get its tags.
func (s *Server) addDisks(machine *resource) {
	for _, disk := range disksOf(machine) {
		if disk.is("createOption", "Attach") {
			continue
		}
		doc := Object{}
		doc.Merge(Object{"location": machine.location(), "zones": machine.doc["zones"], "tags": machine.doc["tags"]})
		doc.set("sku.name", disk.Text("managedDisk.storageAccountType"))
		doc.set("properties.creationData.createOption", disk.Text("createOption"))
		doc.set("properties.diskSizeGB", cmp.Or(disk.number("diskSizeGB"), imageGB))
		s.imply(id(disk.Text("managedDisk.id")), doc)
	}
}

// releaseMachine deletes those disks and interfaces that were to go with it. The others outlive it.
func (s *Server) releaseMachine(machine *resource) {
	for _, attached := range append(disksOf(machine), machine.doc.Objects(machineNIC)...) {
		if attached.is("deleteOption", "Delete") || attached.is("properties.deleteOption", "Delete") {
			_ = s.remove(id(cmp.Or(attached.Text("managedDisk.id"), attached.Text("id")))) // Only the machine could be using it.
		}
	}
}

func (s *Server) admitAvailabilitySet(r, _ *resource) error {
	if count := r.doc.number("properties.platformFaultDomainCount"); !r.doc.is("sku.name", "Aligned") || count < 1 || count > faultDomains {
		return invalid("InvalidParameter", "For managed disks, an availability set must be Aligned and have from 1 to %d fault domains.", faultDomains)
	}
	return nil
}

func instanceView(machine *resource) Object {
	power := "running"
	switch {
	case machine.stopped || machine.state == failed:
		power = "deallocated"
	case machine.state == creating:
		power = "starting"
	}
	provisioning := Object{"code": "ProvisioningState/" + strings.ToLower(machine.state), "level": "Info"}
	if f := machine.failure; f != nil && machine.state == failed {
		provisioning = Object{"code": "ProvisioningState/failed/" + f.code, "level": "Error", "message": f.message}
	}
	return Object{"statuses": []Object{provisioning, {"code": "PowerState/" + power, "level": "Info", "displayStatus": "VM " + power}}}
}

// Stop deallocates a machine.
func (s *Server) Stop(machine string) {
	defer s.lock()()
	s.mustFind(machine).stopped = true
}

func (s *Server) start(r *request) (reply, error) {
	machine, err := s.subject(r)
	if err != nil {
		return reply{}, err
	}
	return s.begin(r, machine, updating, byBoth, longestUpdate, func() error {
		machine.stopped = false
		return nil
	}), nil
}

// CustomData returns what a machine was given to boot with, which Azure never shows.
func (s *Server) CustomData(machine string) []byte {
	defer s.lock()()
	data, _ := base64.StdEncoding.DecodeString(s.mustFind(machine).doc.Text(customData)) // It was checked when it was stored.
	return data
}

// SetConsole sets what a machine has printed on its serial console.
func (s *Server) SetConsole(machine, text string) {
	defer s.lock()()
	s.mustFind(machine).console = []byte(text)
}

// diagnosticsAccount is the storage account in which Azure keeps consoles. Users cannot have a name with a dash.
const diagnosticsAccount = "md-diagnostics"

func (s *Server) bootDiagnostics(r *request) (reply, error) {
	machine, err := s.subject(r)
	if err != nil {
		return reply{}, err
	}
	if !machine.doc.is("properties.diagnosticsProfile.bootDiagnostics.enabled", "true") {
		return reply{}, conflict("OperationNotAllowed", "Boot diagnostics are not enabled for %s.", machine.id.name())
	}
	return ok(Object{"serialConsoleLogBlobUri": "https://" + diagnosticsAccount + s.cloud.blobs + "/bootdiagnostics/" + machine.id.name() + ".serialconsole.log?sig=" + machine.incarnation})
}

// serveConsole serves a page blob, so the text is padded with zeros.
func (s *Server) serveConsole(w http.ResponseWriter, r *http.Request) {
	defer s.lock()()
	for _, machine := range s.all(virtualMachines, subscription) {
		if machine.incarnation == r.URL.Query().Get("sig") {
			_, _ = w.Write(append(slices.Clone(machine.console), make([]byte, -len(machine.console)&(pageSize-1))...))
			return
		}
	}
	refuseBlob(w, refuse(http.StatusForbidden, "AuthenticationFailed", "The signature is not valid."))
}
