package azuretest

import (
	"path"
	"strings"
)

// id is the path of a resource. Its case does not matter.
type id string

const subscription id = "/subscriptions/" + Subscription

// GroupID returns the ID of a resource group.
func GroupID(group string) string { return string(subscription) + "/resourceGroups/" + group }

// ID returns the ID of a resource, given a path such as "Microsoft.Network/virtualNetworks/net".
func ID(group, resource string) string { return GroupID(group) + "/providers/" + resource }

func (i id) key() string  { return strings.ToLower(string(i)) }
func (i id) name() string { return path.Base(string(i)) }

func (i id) is(other id) bool { return i.key() == other.key() }

// within reports whether it is the scope, or below it.
func (i id) within(scope id) bool { return strings.HasPrefix(i.key()+"/", scope.key()+"/") }

func (i id) child(collection, name string) id { return i + id("/"+collection+"/"+name) }

// kindKey returns its type in lower case, such as "microsoft.network/virtualnetworks/subnets".
// It is empty for what is not the ID of a resource, such as the path of a list.
func (i id) kindKey() string {
	segments := strings.Split(i.key(), "/")[1:]
	if len(segments)%2 != 0 {
		return ""
	}
	key := "microsoft.resources"
	for n := 2; n < len(segments); n += 2 {
		if segments[n] == "providers" {
			key = segments[n+1]
		} else {
			key += "/" + segments[n]
		}
	}
	return key
}

// parent returns the resource, group or subscription that holds it.
func (i id) parent() id {
	parent := path.Dir(path.Dir(string(i)))
	if strings.EqualFold(path.Base(path.Dir(parent)), "providers") {
		parent = path.Dir(path.Dir(parent))
	}
	return id(parent)
}

// group returns the ID of its resource group, if it has one.
func (i id) group() id {
	if segments := strings.Split(string(i), "/"); len(segments) > 4 && strings.EqualFold(segments[3], "resourceGroups") {
		return id(strings.Join(segments[:5], "/"))
	}
	return ""
}

// shouted spells its group in capitals, as the compute provider is apt to.
func (i id) shouted() id {
	return id(GroupID(strings.ToUpper(i.group().name()))) + i[len(i.group()):]
}
