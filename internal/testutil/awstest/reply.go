package awstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"

	"github.com/fxamacker/cbor/v2"
)

// reply is an answer. If it is XML it is in doc, which rules may edit.
type reply struct {
	status int
	header http.Header
	body   []byte
	doc    *node
}

func (r reply) ok() bool { return r.status < http.StatusMultipleChoices }

func (r reply) bytes() []byte {
	if r.doc != nil {
		return r.doc.bytes()
	}
	return r.body
}

func (r reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	for _, name := range []string{"Connection", "Content-Length", "X-Amz-Crc32"} {
		w.Header().Del(name)
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.bytes()) // The caller may have been killed.
}

// succeed answers a request in its service's XML.
func (r *request) succeed(fields ...*node) reply {
	if r.isForm() && r.service != ec2 {
		fields = []*node{branch(r.action+"Result", fields...)}
	}
	return reply{status: http.StatusOK, doc: branch(r.action+"Response", fields...)}
}

// document answers in JSON, or in CBOR if the request was.
func (r *request) document(status int, document any) reply {
	marshal, header := json.Marshal, http.Header{"Content-Type": {"application/x-amz-json-1.1"}}
	if r.isCBOR() {
		marshal, header = cbor.Marshal, http.Header{"Content-Type": {"application/cbor"}, "Smithy-Protocol": {cborProtocol}}
	}
	body, err := marshal(document)
	if err != nil {
		panic(err)
	}
	return reply{status: status, header: header, body: body}
}

// refuse answers that the request is at fault.
func (r *request) refuse(code, format string, args ...any) reply {
	return r.fail(http.StatusBadRequest, code, fmt.Sprintf(format, args...))
}

func (r *request) fail(status int, code, message string) reply {
	fault := branch("Error", leaf("Code", code), leaf("Message", message))
	switch r.service {
	case ec2:
		return reply{status: status, doc: branch("Response", branch("Errors", fault))}
	case s3:
		return reply{status: status, doc: fault}
	case efs, serviceQuotas, tagging:
		return r.document(status, map[string]string{"__type": code, "message": message})
	default:
		return reply{status: status, doc: branch("ErrorResponse", fault)}
	}
}

func (r *request) deny() reply {
	code := map[string]string{ec2: "UnauthorizedOperation", efs: "AccessDeniedException", serviceQuotas: "AccessDeniedException", tagging: "AccessDeniedException"}[r.service]
	if code == "" {
		code = "AccessDenied"
	}
	return r.fail(http.StatusForbidden, code, "the stand-in does not allow "+r.operation())
}

func (r *request) throttle() reply {
	const message = "the stand-in is throttling"
	switch r.service {
	case ec2:
		return r.fail(http.StatusServiceUnavailable, "RequestLimitExceeded", message)
	case s3:
		return r.fail(http.StatusServiceUnavailable, "SlowDown", message)
	case efs, serviceQuotas:
		return r.fail(http.StatusTooManyRequests, "TooManyRequestsException", message)
	case tagging:
		return r.refuse("ThrottledException", message)
	default:
		return r.refuse("Throttling", message)
	}
}
