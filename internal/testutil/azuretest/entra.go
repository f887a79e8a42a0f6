package azuretest

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// credentials writes the service principal's file, and returns the environment that names it.
// Should the SDK's default chain be asked, it looks no further than the environment.
func (s *Server) credentials() []string {
	path := filepath.Join(s.tb.TempDir(), "osServicePrincipal.json")
	file := Object{"subscriptionId": Subscription, "tenantId": Tenant, "clientId": ClientID, "clientSecret": ClientSecret}
	s.must(os.WriteFile(path, []byte(file.String()), 0o600))
	return []string{"AZURE_AUTH_LOCATION=" + path, "AZURE_TOKEN_CREDENTIALS=EnvironmentCredential"}
}

func (s *Server) serveEntra(w http.ResponseWriter, r *http.Request) {
	tenant, endpoint, _ := strings.Cut(r.URL.Path[1:], "/")
	host := strings.TrimSuffix(r.Host, ":443")
	base := "https://" + host + "/" + tenant
	answer := reply{status: http.StatusOK}
	switch {
	case endpoint == "discovery/instance":
		authority := strings.TrimSuffix(r.FormValue("authorization_endpoint"), "/oauth2/v2.0/authorize")
		answer.body = Object{"tenant_discovery_endpoint": authority + "/v2.0/.well-known/openid-configuration", "api-version": "1.1", "metadata": []Object{
			{"preferred_network": s.cloud.login, "preferred_cache": s.cloud.login, "aliases": []string{s.cloud.login}},
		}}
	case tenant != Tenant || host != s.cloud.login:
		answer = entraRefusal(http.StatusBadRequest, "invalid_tenant", "AADSTS90002: Tenant '"+tenant+"' not found.")
	case endpoint == "v2.0/.well-known/openid-configuration":
		answer.body = Object{"issuer": base + "/v2.0", "authorization_endpoint": base + "/oauth2/v2.0/authorize", "token_endpoint": base + "/oauth2/v2.0/token"}
	case endpoint == "oauth2/v2.0/token":
		answer = s.issueToken(r)
	default:
		answer.status = http.StatusNotFound
	}
	answer.send(w)
}

func entraRefusal(status int, code, description string) reply {
	trace := " Trace ID: " + guid("trace") + " Correlation ID: " + guid("correlation") + " Timestamp: 2026-01-01 00:00:00Z"
	return reply{status: status, body: Object{"error": code, "error_description": description + trace}}
}

// issueToken takes the client's secret, or any assertion that has the shape of one.
func (s *Server) issueToken(r *http.Request) reply {
	scope, _, _ := strings.Cut(r.PostFormValue("scope"), " ")
	audience, whole := strings.CutSuffix(scope, "/.default")
	switch {
	case r.PostFormValue("client_id") != ClientID:
		return entraRefusal(http.StatusBadRequest, "unauthorized_client", "AADSTS700016: The directory has no such application.")
	case r.PostFormValue("client_secret") != ClientSecret && strings.Count(r.PostFormValue("client_assertion"), ".") != 2:
		return entraRefusal(http.StatusUnauthorized, "invalid_client", "AADSTS7000215: Invalid client secret provided.")
	case !whole:
		return entraRefusal(http.StatusBadRequest, "invalid_scope", "AADSTS1002012: The scope must end in /.default.")
	}
	encode := func(o Object) string { return base64.RawURLEncoding.EncodeToString([]byte(o.String())) }
	token := encode(Object{"typ": "JWT", "alg": "none"}) + "." + encode(Object{"aud": audience, "tid": Tenant, "appid": ClientID, "oid": Principal}) + "."
	defer s.lock()()
	s.tokens[token] = strings.TrimRight(audience, "/")
	return reply{status: http.StatusOK, body: Object{"token_type": "Bearer", "expires_in": 86399, "access_token": token}}
}

func (s *Server) authenticate(r *request) error {
	audience, issued := s.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	switch {
	case !issued:
		return refuse(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is missing or not valid.")
	case !slices.Contains(s.cloud.audiences, audience):
		return refuse(http.StatusUnauthorized, "InvalidAuthenticationTokenAudience", "The access token is for %s.", audience)
	}
	return nil
}
