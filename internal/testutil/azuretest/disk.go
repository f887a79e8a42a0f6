package azuretest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// DiskURL is where anybody can read the boot disk, a page blob.
const DiskURL = "https://" + imageHost + "/" + imageContainer + "/" + diskName

const (
	imageHost      = "rhcos.blob.core.windows.net"
	imageContainer = "imagebucket"
	diskName       = "rhcos-" + imageRelease + "-azure.x86_64.vhd"
	copySource     = "X-Ms-Copy-Source"

	pageSize = 512
	// longestCopy is the most that one request may write.
	longestCopy = 4 << 20
	// diskSize is whole megabytes and a footer, as a fixed VHD's is. It takes more than one request to copy.
	diskSize = longestCopy + pageSize
)

// diskPages returns by offset the pages of the boot disk that are not empty.
func diskPages() map[int][]byte {
	page := func(text string) []byte { return fmt.Appendf(nil, "%-*s", pageSize, text) }
	return map[int][]byte{0: page("boot"), 8 * pageSize: page("root"), diskSize - pageSize: page("conectix")}
}

func disk() []byte {
	data := make([]byte, diskSize)
	for offset, page := range diskPages() {
		copy(data[offset:], page)
	}
	return data
}

func byteRange(offset, length int) string { return fmt.Sprintf("bytes=%d-%d", offset, offset+length-1) }

func (b *backend) publishDisk() error {
	const path = imageContainer + "/" + diskName
	if _, err := b.call(http.MethodPut, imageContainer+"?restype=container", http.Header{"X-Ms-Blob-Public-Access": {"blob"}}, nil); err != nil {
		return err
	}
	if _, err := b.call(http.MethodPut, path, http.Header{"X-Ms-Blob-Type": {"PageBlob"}, "X-Ms-Blob-Content-Length": {strconv.Itoa(diskSize)}}, nil); err != nil {
		return err
	}
	for offset, page := range diskPages() {
		if _, err := b.call(http.MethodPut, path+"?comp=page", http.Header{"X-Ms-Page-Write": {"update"}, "X-Ms-Range": {byteRange(offset, pageSize)}}, page); err != nil {
			return err
		}
	}
	return nil
}

// copyTime is how long it nominally takes to copy the boot disk.
const copyTime = 2 * time.Minute

// trackCopy reports whether a copy to the request's blob is pending. Azurite's own end at once.
func (s *Server) trackCopy(r *blobRequest) (pending bool, err error) {
	defer s.lock()()
	path := r.backing + "/" + r.blob
	pending = time.Now().Before(s.copies[path])
	switch {
	case r.Method == http.MethodPut && pending:
		return false, conflict("PendingCopyOperation", "There is currently a pending copy operation.")
	case r.Header.Get(copySource) == DiskURL && !r.URL.Query().Has("comp"):
		s.copies[path] = s.due(copyTime)
		return true, nil
	case s.behaviour.TimeScale == 0:
		delete(s.copies, path)
		return false, nil
	}
	return pending, nil
}

// resolveCopy turns a copy from the boot disk into what Azurite can do: for a whole blob a copy
// within its account, and for pages a plain write.
func (b *backend) resolveCopy(r *blobRequest) error {
	if r.Header.Get(copySource) != DiskURL {
		return refuse(http.StatusNotFound, "CannotVerifyCopySource", "The source of the copy does not exist.")
	}
	if r.URL.Query().Get("comp") != "page" {
		r.Header.Set(copySource, b.url(imageContainer+"/"+diskName))
		return b.open(imageContainer)
	}
	var first, last int
	switch _, err := fmt.Sscanf(r.Header.Get("X-Ms-Source-Range"), "bytes=%d-%d", &first, &last); {
	case err != nil || first < 0 || first > last || last >= diskSize:
		return refuse(http.StatusRequestedRangeNotSatisfiable, "InvalidRange", "The source has no such range.")
	case last-first >= longestCopy:
		return refuse(http.StatusRequestEntityTooLarge, "RequestBodyTooLarge", "At most 4 MiB can be copied at once.")
	}
	data := disk()[first : last+1]
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(data)), int64(len(data))
	r.Header.Del(copySource)
	r.Header.Del("X-Ms-Source-Range")
	return nil
}

// checkDisk checks that a blob in an account is the boot disk, whole.
func (s *Server) checkDisk(account *resource, address string) error {
	location, err := url.Parse(address)
	if err != nil || location.Host != account.id.name()+s.cloud.blobs {
		return invalid("InvalidParameter", "%s is not in the storage account %s.", address, account.id.name())
	}
	name, blob, _ := strings.Cut(strings.TrimPrefix(location.Path, "/"), "/")
	container := s.lookup(blobService(account).child("containers", name))
	if container == nil {
		return invalid("InvalidParameter", "There is no container %s.", name)
	}
	b, err := azurite()
	if err != nil {
		return err
	}
	path := backingOf(container) + "/" + blob
	if data, _ := b.call(http.MethodGet, path, nil, nil); !bytes.Equal(data, disk()) || time.Now().Before(s.copies[path]) {
		return invalid("InvalidVhd", "%s is not a whole disk.", address)
	}
	return nil
}
