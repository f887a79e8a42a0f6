package awstest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func bucketRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"s3:CreateBucket":       call.createBucket,
		"s3:ListBuckets":        call.listBuckets,
		"s3:ListObjectsV2":      call.listObjects,
		"s3:ListObjectVersions": call.listObjects,
	}[operation]
}

func s3Action(r *request) string {
	verb := r.method[:1] + strings.ToLower(r.method[1:])
	parts := slices.DeleteFunc(slices.Sorted(maps.Keys(r.params)), func(name string) bool { return r.params.Get(name) != "" || strings.Contains(name, "-") })
	switch {
	case r.segment(0) == "":
		return "ListBuckets"
	case r.segment(1) != "":
		return verb + "Object"
	case r.params.Has("versions"):
		return "ListObjectVersions"
	case r.params.Has("delete"):
		return "DeleteObjects"
	case len(parts) > 0:
		return verb + "Bucket" + strings.ToUpper(parts[0][:1]) + parts[0][1:]
	case r.method == http.MethodPut:
		return "CreateBucket"
	case r.method == http.MethodGet:
		return "ListObjectsV2"
	default:
		return verb + "Bucket"
	}
}

// sendToBucket gives moto a name of the account's own for each bucket, so that tests side by side can use the same
// names. It also keeps a policy that demands TLS from applying, since moto is reached without.
func (a *Account) sendToBucket(r *request) (reply, error) {
	disguised := *r
	if name := r.segment(0); name != "" {
		alias := fmt.Sprintf("b%.12x", sha256.Sum256([]byte(a.id+name)))
		a.buckets[alias] = name
		disguised.path = strings.TrimSuffix("/"+alias+strings.TrimPrefix(r.path, "/"+name), "/")
	}
	answer, err := a.moto.send(a.id, &disguised)
	for alias, name := range a.buckets {
		answer.body = bytes.ReplaceAll(answer.body, []byte(alias), []byte(name))
	}
	return answer, err
}

func (c call) createBucket() reply {
	const longestName = 63
	name := c.segment(0)
	if len(name) > longestName || name != strings.ToLower(name) {
		return c.refuse("InvalidBucketName", "%s cannot be the name of a bucket", name)
	}
	// moto knows nothing of tags that come with the bucket.
	config := parse(c.body)
	tags := config.list("Tags")
	if config.drop("Tags"); config != nil {
		if c.body = config.bytes(); len(config.kids) == 0 {
			c.body = nil
		}
	}
	result := c.forward()
	if result.ok() && len(tags) > 0 {
		tagging := restRequest(s3, c.region, http.MethodPut, "/"+name+"?tagging", branch("Tagging", branch("TagSet", tags...)).bytes())
		c.account.must(tagging, c.account.send(tagging))
	}
	return result
}

func (c call) bucketRegion(name string) string {
	if region := c.fetch(s3, "/"+name+"?location").doc.get("LocationConstraint"); region != "" {
		return region
	}
	return homeRegion
}

// listBuckets applies the filters that moto ignores.
func (c call) listBuckets() reply {
	result := c.fetch(s3, "/")
	result.doc.find("Buckets").keep(func(bucket *node) bool {
		region := c.bucketRegion(bucket.get("Name"))
		bucket.set("BucketRegion", region)
		return strings.HasPrefix(bucket.get("Name"), c.params.Get("prefix")) && slices.Contains([]string{"", region}, c.params.Get("bucket-region"))
	})
	return result
}

func (c call) listObjects() reply {
	c.params.Set("max-keys", strconv.Itoa(c.takePageSize(paging{limit: "max-keys"})))
	return c.forward()
}
