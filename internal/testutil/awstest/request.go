package awstest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// The services, by the names that requests are signed with.
const (
	ec2           = "ec2"
	efs           = "elasticfilesystem"
	elb           = "elasticloadbalancing"
	iam           = "iam"
	route53       = "route53"
	s3            = "s3"
	serviceQuotas = "servicequotas"
	sts           = "sts"
	tagging       = "tagging"
)

const (
	formType     = "application/x-www-form-urlencoded"
	cborProtocol = "rpc-v2-cbor"
	// The two kinds of load balancer differ only in the API's version.
	classicVersion = "2012-06-01"
	elbVersion     = "2015-12-01"
)

// request is a call in any of AWS's protocols.
type request struct {
	service, region, action string
	// path starts with the bucket, for S3.
	method, path string
	header       http.Header
	// params are the form, or else the query.
	params url.Values
	body   []byte
}

var (
	signedFor = regexp.MustCompile(`/([a-z0-9-]+)/([a-z0-9]+)/aws4_request`)
	readOnly  = regexp.MustCompile(`^(Describe|List|Get|Head|Simulate|AssumeRole)`)
)

func readRequest(r *http.Request, body []byte) *request {
	q := &request{method: r.Method, path: r.URL.Path, header: r.Header.Clone(), params: r.URL.Query(), body: body}
	if scope := signedFor.FindStringSubmatch(cmp.Or(r.Header.Get("Authorization"), q.params.Get("X-Amz-Credential"))); scope != nil {
		q.region, q.service = scope[1], scope[2]
	}
	if bucket, _, found := strings.Cut(r.Host, ".s3."); found {
		q.path = "/" + bucket + q.path
	}
	if q.isForm() {
		q.params, _ = url.ParseQuery(string(body)) // What cannot be read is a missing parameter.
	}
	q.name()
	return q
}

// formRequest makes a request of a service that takes forms, from pairs of name and value.
func formRequest(service, region, action string, pairs ...string) *request {
	r := &request{service: service, region: region, action: action, method: http.MethodPost, path: "/", header: http.Header{"Content-Type": {formType}}, params: url.Values{"Action": {action}}}
	if service == elb {
		r.params.Set("Version", elbVersion)
	}
	for i := 0; i < len(pairs); i += 2 {
		r.params.Set(pairs[i], pairs[i+1])
	}
	return r
}

// restRequest makes a request of any other service.
func restRequest(service, region, method, target string, body []byte) *request {
	path, query, _ := strings.Cut(target, "?")
	r := &request{service: service, region: region, method: method, path: path, header: http.Header{"Content-Type": {"application/octet-stream"}}, body: body}
	r.params, _ = url.ParseQuery(query) // The targets are this package's own.
	r.name()
	return r
}

func (r *request) isForm() bool { return strings.HasPrefix(r.header.Get("Content-Type"), formType) }

func (r *request) isCBOR() bool { return r.header.Get("Smithy-Protocol") == cborProtocol }

// decode reads a body in JSON or CBOR.
func (r *request) decode(into any) error {
	if r.isCBOR() {
		return cbor.Unmarshal(r.body, into)
	}
	return json.Unmarshal(r.body, into)
}

// name finds the operation.
func (r *request) name() {
	switch _, target, isJSON := strings.Cut(r.header.Get("X-Amz-Target"), "."); {
	case isJSON:
		r.action = target
	case r.isCBOR():
		r.action = r.segment(3)
	case r.isForm():
		r.action = r.params.Get("Action")
	case r.service == s3:
		r.action = s3Action(r)
	case r.service == route53 && r.segment(1) == "tags":
		r.action = route53TagAction(r)
	default:
		r.action = cmp.Or(restActions[r.route()], r.route())
	}
}

// route puts the method in the place of the path's version, and a star in that of each ID.
func (r *request) route() string {
	words := strings.Split(strings.Trim(r.path, "/"), "/")
	words[0] = r.method
	for i := 2; i < len(words); i += 2 {
		words[i] = "*"
	}
	return strings.Join(words, " ")
}

var restActions = map[string]string{
	"POST hostedzone": "CreateHostedZone", "GET hostedzone": "ListHostedZones", "GET hostedzone *": "GetHostedZone", "DELETE hostedzone *": "DeleteHostedZone",
	"GET hostedzonesbyname": "ListHostedZonesByName", "GET hostedzonesbyvpc": "ListHostedZonesByVPC", "GET change *": "GetChange",
	"GET hostedzone * rrset": "ListResourceRecordSets", "POST hostedzone * rrset": "ChangeResourceRecordSets",

	"POST file-systems": "CreateFileSystem", "GET file-systems": "DescribeFileSystems", "DELETE file-systems *": "DeleteFileSystem",
	"POST mount-targets": "CreateMountTarget", "GET mount-targets": "DescribeMountTargets", "DELETE mount-targets *": "DeleteMountTarget",
	"GET access-points": "DescribeAccessPoints", "DELETE access-points *": "DeleteAccessPoint",
}

// operation is the name by which IAM knows the call.
func (r *request) operation() string {
	if r.service == tagging {
		return "tag:" + r.action
	}
	return r.service + ":" + r.action
}

func (r *request) mutates() bool {
	return r.method != http.MethodGet && !readOnly.MatchString(r.action) && r.params.Get("DryRun") != "true"
}

func (r *request) encode() (target string, body []byte) {
	if r.isForm() {
		return r.path, []byte(r.params.Encode())
	}
	return (&url.URL{Path: r.path, RawQuery: r.params.Encode()}).String(), r.body
}

// numbered returns the values of the parameters that a pattern such as "InstanceId.%d" names.
func (r *request) numbered(pattern string) []string {
	var values []string
	for i := 1; r.params.Has(fmt.Sprintf(pattern, i)); i++ {
		values = append(values, r.params.Get(fmt.Sprintf(pattern, i)))
	}
	return values
}

// tags returns those that an EC2 request gives a type of resource, as pairs for CreateTags.
func (r *request) tags(resourceType string) (pairs []string) {
	for i, specified := range r.numbered("TagSpecification.%d.ResourceType") {
		prefix := fmt.Sprintf("TagSpecification.%d.", i+1)
		for j, key := range r.numbered(prefix + "Tag.%d.Key") {
			if tag := fmt.Sprintf("Tag.%d.", j+1); specified == resourceType {
				pairs = append(pairs, tag+"Key", key, tag+"Value", r.params.Get(prefix+tag+"Value"))
			}
		}
	}
	return pairs
}

// segment returns a part of the path, counting from 0.
func (r *request) segment(i int) string {
	if segments := strings.Split(strings.Trim(r.path, "/"), "/"); i < len(segments) {
		return segments[i]
	}
	return ""
}
