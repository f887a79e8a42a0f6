package azuretest

import (
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
)

// blobRequest is a request to blob storage, with where it leads.
type blobRequest struct {
	*http.Request
	account, container, blob string
	key                      []byte
	// backing is Azurite's name for the container, if that exists.
	backing string
}

func refuseBlob(w http.ResponseWriter, err error) {
	f, isFault := errors.AsType[*fault](err)
	if !isFault {
		f = &fault{http.StatusInternalServerError, "InternalError", err.Error()}
	}
	w.Header().Set("X-Ms-Error-Code", f.code)
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(f.status)
	_ = xml.NewEncoder(w).Encode(struct {
		XMLName       struct{} `xml:"Error"`
		Code, Message string
	}{Code: f.code, Message: f.message})
}

func (s *Server) serveBlobs(w http.ResponseWriter, r *http.Request) {
	if r.Host = strings.TrimSuffix(r.Host, ":443"); r.Host == diagnosticsAccount+s.cloud.blobs {
		s.serveConsole(w, r)
	} else if err := s.answerBlobs(w, r); err != nil {
		refuseBlob(w, err)
	}
}

func (s *Server) answerBlobs(w http.ResponseWriter, original *http.Request) error {
	r, err := s.locate(original)
	if err != nil {
		return err
	}
	if err := r.authenticate(); err != nil {
		return err
	}
	if r.blob == "" && r.Method != http.MethodGet && r.Method != http.MethodHead {
		s.tb.Errorf("azuretest changes containers only through Resource Manager, not by %s %s", r.Method, r.URL)
	}
	if r.backing == "" {
		return refuse(http.StatusNotFound, "ContainerNotFound", "The specified container does not exist.")
	}
	b, err := azurite()
	if err != nil {
		return err
	}
	if err := b.open(r.backing); err != nil {
		return err
	}
	pending, err := s.trackCopy(r)
	if err != nil {
		return err
	}
	if r.Header.Get(copySource) != "" {
		if err := b.resolveCopy(r); err != nil {
			return err
		}
	}
	return b.forward(w, r, pending)
}

func backingOf(container *resource) string { return strings.ToLower(container.incarnation) }

func (s *Server) locate(original *http.Request) (*blobRequest, error) {
	r := &blobRequest{Request: original.Clone(original.Context()), account: strings.TrimSuffix(original.Host, s.cloud.blobs)}
	r.container, r.blob, _ = strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if r.Host == imageHost {
		r.backing = imageContainer
		return r, nil
	}
	defer s.lock()()
	account := s.account(r.account)
	switch {
	case account == nil || account.state == creating:
		// On Azure its name would not resolve.
		return nil, refuse(http.StatusBadRequest, "InvalidUri", "There is no storage account %s.", r.account)
	case account.doc.is("properties.allowSharedKeyAccess", "false"):
		return nil, refuse(http.StatusForbidden, "KeyBasedAuthenticationNotPermitted", "The storage account does not accept its keys.")
	case account.doc.is("sku.name", "Premium_LRS") && account.doc.is("kind", "StorageV2") && r.Header.Get("X-Ms-Blob-Type") == "BlockBlob":
		return nil, invalid("BlobTypeNotSupported", "A premium account holds only page blobs.")
	}
	r.key = accountKey(account)
	if container := s.lookup(blobService(account).child("containers", r.container)); container != nil {
		r.backing = backingOf(container)
	}
	return r, nil
}

// authenticate checks signatures. Azurite checks what a signed URL permits and when, and refuses what is not signed.
func (r *blobRequest) authenticate() error {
	authorization, query := r.Header.Get("Authorization"), r.URL.Query()
	switch {
	case strings.HasPrefix(authorization, "Bearer "):
		return refuse(http.StatusForbidden, "AuthorizationPermissionMismatch", "The client has no role that lets it use blobs.")
	case authorization != "" && authorization != sharedKey(r.Request, r.account, r.key),
		query.Has("sig") && query.Get("sig") != urlSignature(query, r.account, r.container, r.blob, r.key):
		return refuse(http.StatusForbidden, "AuthenticationFailed", "The signature is not valid.")
	}
	return nil
}

func (b *backend) forward(w http.ResponseWriter, r *blobRequest, pending bool) error {
	r.RequestURI, r.Host, r.URL.Scheme, r.URL.Host = "", b.address, "http", b.address
	r.URL.Path, r.URL.RawPath = strings.TrimSuffix("/"+backingAccount+"/"+r.backing+"/"+r.blob, "/"), ""
	if r.ContentLength == 0 {
		r.Body = nil
	}
	if query := r.URL.Query(); query.Has("sig") {
		query.Del("spr") // It came over HTTPS, and goes on over HTTP.
		query.Set("sig", urlSignature(query, backingAccount, r.backing, r.blob, backingKey))
		r.URL.RawQuery = query.Encode()
	}
	if r.Header.Get("Authorization") != "" {
		r.Header.Set("Authorization", sharedKey(r.Request, backingAccount, backingKey))
	}
	response, err := direct.RoundTrip(r.Request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	response.Header.Del("Connection")
	if pending {
		response.Header.Set("X-Ms-Copy-Status", "pending")
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body) // The client may have been killed.
	return nil
}

// names lists the blobs in a container.
func (b *backend) names(container string) ([]string, error) {
	if err := b.open(container); err != nil {
		return nil, err
	}
	listing, err := b.call(http.MethodGet, container+"?restype=container&comp=list", nil, nil)
	if err != nil {
		return nil, err
	}
	var list struct {
		Names []string `xml:"Blobs>Blob>Name"`
	}
	err = xml.Unmarshal(listing, &list)
	return list.Names, err
}
