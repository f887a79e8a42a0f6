package infra

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"slipway/internal/platform/azure/layout"
)

// child is an item in one of a resource's lists, such as a rule or a subnet.
type child map[string]json.RawMessage

func (c child) is(other child) bool {
	return strings.EqualFold(string(c["name"]), string(other["name"]))
}

// overlay returns what is wanted, with the tags and children of what is there. A PUT removes all that
// it leaves out, and the cloud controller adds rules, frontends and routes as soon as the cluster runs.
func overlay[T any](want, have T) (merged T, lacking bool, err error) {
	type parts struct {
		Tags       layout.Tags                `json:"tags"`
		Properties map[string]json.RawMessage `json:"properties,omitempty"`
	}
	ours, ourErr := as[parts](want, nil)
	theirs, theirErr := as[parts](have, nil)
	whole, err := as[map[string]any](want, errors.Join(ourErr, theirErr))
	if err != nil {
		return merged, false, err
	}
	maps.Copy(theirs.Tags, ours.Tags)
	whole["tags"] = theirs.Tags
	for _, name := range []string{
		"backendAddressPools", "frontendIPConfigurations", "inboundNatRules", "ipConfigurations", "loadBalancingRules",
		"outboundRules", "probes", "routes", "securityRules", "subnets", "virtualNetworkPeerings",
	} {
		var wanted, children []child
		// Either may lack the list, which leaves it empty.
		_, _ = json.Unmarshal(ours.Properties[name], &wanted), json.Unmarshal(theirs.Properties[name], &children)
		// A list of mere references to other resources is Azure's to keep.
		children = slices.DeleteFunc(children, func(c child) bool { return c["name"] == nil })
		for _, c := range wanted {
			if !slices.ContainsFunc(children, c.is) {
				children, lacking = append(children, c), true
			}
		}
		if properties, ok := whole["properties"].(map[string]any); ok && len(children) > 0 {
			properties[name] = children
		}
	}
	merged, err = as[T](whole, nil)
	return merged, lacking, err
}
