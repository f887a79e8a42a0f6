package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/kube"
	"slipway/internal/platform"
)

// Audit holds each live master against its Machine and its Node, and tells in a sentence of each way in which they differ.
func (v Vocabulary) Audit(ctx context.Context, api *kube.Client, nodes []corev1.Node, live []platform.Machine) []string {
	path := "/apis/" + machineAPIGroup + "/v1beta1/namespaces/" + MachineAPINamespace + "/machines?labelSelector=" + url.QueryEscape(roleLabel+"=master")
	list, err := kube.Get[json.RawMessage](ctx, api, path)
	records, _ := document.Parse("the cluster", list) // The API server lets in nothing unreadable.
	var problems []string
	// A cluster may be without the Machine API.
	if err != nil && !apierrors.IsNotFound(err) {
		problems = []string{"Cannot read the masters' Machines: " + err.Error()}
	}
	for _, machine := range live {
		if machine.Role != installconfig.MasterPool {
			continue
		}
		record := v.masters(records).Find(machineAPIGroup, "Machine", machine.Name)
		for _, difference := range slices.Concat(v.auditRecord(machine, record), auditNode(machine, nodes)) {
			problems = append(problems, machine.Name+" "+difference+".")
		}
	}
	return problems
}

func (v Vocabulary) auditRecord(machine platform.Machine, record *document.Object) []string {
	if record == nil {
		return nil
	}
	var differences []string
	said := v.Spec.read(record, providerSpec)
	if said.zone.Value != "" && said.zone.Value != machine.Zone {
		differences = append(differences, fmt.Sprintf("is in the zone %s, but its Machine says %s", cmp.Or(machine.Zone, "none"), said.zone.Value))
	}
	if said.size.Value != "" && !strings.EqualFold(said.size.Value, machine.Type) {
		differences = append(differences, fmt.Sprintf("is of the type %s, but its Machine says %s", machine.Type, said.size.Value))
	}
	if said.subnet.Value != "" && !slices.ContainsFunc(machine.Subnet, func(name string) bool { return strings.EqualFold(name, said.subnet.Value) }) {
		differences = append(differences, fmt.Sprintf("is in the subnet %s, but its Machine says %s", strings.Join(machine.Subnet, " or "), said.subnet.Value))
	}
	if id := record.Text("spec.providerID"); id != "" && !identifies(id, machine) {
		differences = append(differences, fmt.Sprintf("is %s, but its Machine has the provider ID %s", machine.ID, id))
	}
	return differences
}

func auditNode(machine platform.Machine, nodes []corev1.Node) []string {
	own := corev1.NodeAddress{Type: corev1.NodeInternalIP, Address: machine.Address.String()}
	i := slices.IndexFunc(nodes, func(node corev1.Node) bool { return slices.Contains(node.Status.Addresses, own) })
	if i < 0 {
		return nil
	}
	var differences []string
	node := nodes[i]
	// Where zones are numbered, the label puts the region first. Without zones it holds a fault domain.
	label := node.Labels[corev1.LabelTopologyZone]
	if label != "" && machine.Zone != "" && label != machine.Zone && label != node.Labels[corev1.LabelTopologyRegion]+"-"+machine.Zone {
		differences = append(differences, fmt.Sprintf("is in the zone %s, but the Node %s is labelled %s", machine.Zone, node.Name, label))
	}
	if id := node.Spec.ProviderID; id != "" && !identifies(id, machine) {
		differences = append(differences, fmt.Sprintf("is %s, but the Node %s has the provider ID %s", machine.ID, node.Name, id))
	}
	return differences
}

// identifies reports whether a provider ID is a machine's. After the cloud's name it has the machine's ID, and on AWS the zone before that.
func identifies(providerID string, machine platform.Machine) bool {
	_, rest, _ := strings.Cut(providerID, "://")
	return strings.EqualFold(rest, machine.ID) || strings.EqualFold(rest, "/"+machine.Zone+"/"+machine.ID)
}
