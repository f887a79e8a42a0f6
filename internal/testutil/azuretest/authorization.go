package azuretest

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Contributor is the ID of that built-in role, the only one that the server has.
const Contributor = "b24988ac-6180-42a0-ab88-20f7382dd24c"

// Deny takes actions from the client, which at first may do anything. They may have wildcards.
func (s *Server) Deny(actions ...string) {
	defer s.lock()()
	s.denied = append(s.denied, actions...)
}

// Actions returns the permissions that the requests so far have taken.
func (s *Server) Actions() []string {
	defer s.lock()()
	return slices.Sorted(maps.Keys(s.actions))
}

func (s *Server) authorize(action string, scope id) error {
	if action == "" {
		return nil
	}
	s.actions[action] = true
	for _, denied := range s.denied {
		if regexp.MustCompile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(denied), `\*`, ".*") + "$").MatchString(action) {
			return refuse(http.StatusForbidden, "AuthorizationFailed",
				"The client '%s' with object id '%s' does not have authorization to perform action '%s' over scope '%s'.", ClientID, Principal, action, scope)
		}
	}
	return nil
}

// listPermissions answers as for two roles: what one leaves out, the other may grant.
func (s *Server) listPermissions(r *request) (reply, error) {
	if group := r.path.group(); group != "" {
		if _, err := s.find(group); err != nil {
			return reply{}, err
		}
	}
	return s.shuffled(r, []Object{
		{"actions": []string{"*"}, "notActions": append([]string{"Microsoft.Authorization/*/Delete", "Microsoft.Authorization/*/Write"}, s.denied...)},
		{"actions": []string{"*/read", "Microsoft.Authorization/*"}, "notActions": append([]string{}, s.denied...)},
	})
}

func roleID(name string) id {
	return subscription.child("providers/Microsoft.Authorization/roleDefinitions", name)
}

// principalOf returns the principal of a resource that has an identity. Entra takes a while to hear of it.
func (s *Server) principalOf(r *resource) string {
	principal := guid("principal", r.id.key())
	if _, made := s.principals[principal]; !made {
		s.principals[principal] = time.Now().Add(s.behaviour.Lag)
	}
	return principal
}

func (s *Server) admitIdentity(r, _ *resource) error {
	r.doc["properties"] = Object{"tenantId": Tenant, "principalId": s.principalOf(r), "clientId": guid("client", r.id.key())}
	return nil
}

func (s *Server) admitPrincipals(machine *resource) {
	if strings.Contains(machine.doc.Text("identity.type"), "SystemAssigned") {
		machine.doc.set("identity.principalId", s.principalOf(machine))
	}
}

func (s *Server) admitAssignment(r, old *resource) error {
	principal, role := r.doc.Text("properties.principalId"), id(r.doc.Text("properties.roleDefinitionId")).name()
	if role != Contributor {
		return invalid("RoleDefinitionDoesNotExist", "There is no role %s.", role)
	}
	// Naming the principal's type is documented to skip this, but does not always.
	if known, made := s.principals[principal]; !made || time.Now().Before(known) {
		return invalid("PrincipalNotFound", "Principal %s does not exist in the directory %s.", principal, Tenant)
	}
	r.doc.set("properties.roleDefinitionId", string(roleID(role)))
	r.doc.set("properties.scope", string(r.id.parent()))
	r.doc.setDefault("properties.principalType", "ServicePrincipal")
	for _, other := range s.all(roleAssignments, subscription) {
		same := other.id.parent() == r.id.parent() && other.doc.is("properties.principalId", principal) && other.doc.is("properties.roleDefinitionId", string(roleID(role)))
		switch {
		case same && other != old:
			return conflict("RoleAssignmentExists", "The role assignment already exists.")
		case !same && other.id.name() == r.id.name():
			return invalid("RoleAssignmentUpdateNotPermitted", "An assignment's principal, role and scope cannot be changed.")
		}
	}
	return nil
}

// listAssignments answers with those at, above and below a scope. With atScope() it leaves out those below.
func (s *Server) listAssignments(r *request) (reply, error) {
	scope, err := s.scopeOf(r.path)
	if err != nil {
		return reply{}, err
	}
	atScope := r.query.Get("$filter") == "atScope()"
	if atScope {
		r.query.Del("$filter")
	}
	wanted, err := parseFilter(r, "principalId")
	if err != nil {
		return reply{}, err
	}
	var items []Object
	for _, assignment := range s.all(roleAssignments, subscription) {
		at, principal := assignment.id.parent(), wanted["principalId"]
		if (scope.within(at) || at.within(scope) && !atScope) && (principal == "" || assignment.doc.is("properties.principalId", principal)) {
			items = append(items, s.view(assignment))
		}
	}
	return s.shuffled(r, items)
}
