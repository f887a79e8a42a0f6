package awstest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// list answers a read, and then filters, shuffles and pages the answer.
func (c call) list(answer func(call) reply) reply {
	paging := c.paging()
	if token := c.params.Get(paging.request); token != "" {
		return c.nextPage(paging, token)
	}
	k := findKind(func(k *kind) bool { return k.describe == c.operation() })
	size := c.takePageSize(paging)
	var filters []filter
	if k != nil {
		filters = c.takeFilters()
	}
	result := answer(c)
	if !result.ok() || result.doc == nil {
		return result
	}
	if k != nil {
		result.doc.find(k.list).keep(func(item *node) bool {
			c.showState(k, item)
			return (c.service != ec2 || !c.fresh(item.get(k.id), c.Lag)) && !slices.ContainsFunc(filters, func(f filter) bool { return !f.passes(k, item) })
		})
	}
	c.shuffle(result.doc)
	if paging.request != "" {
		c.cut(paging, result.doc, size)
	}
	return result
}

// filter is one of EC2's that moto gets wrong for some kinds, or that depends on time.
type filter struct {
	name   string
	values []string
}

// takeFilters removes from the request the filters that are applied here.
func (c call) takeFilters() (taken []filter) {
	kept := 0
	for i, name := range c.numbered("Filter.%d.Name") {
		prefix := fmt.Sprintf("Filter.%d.", i+1)
		values := c.numbered(prefix + "Value.%d")
		for param := range c.params {
			if strings.HasPrefix(param, prefix) {
				c.params.Del(param)
			}
		}
		if strings.HasPrefix(name, "tag:") || slices.Contains([]string{"tag-key", "state", "instance-state-name", "vpc-endpoint-state", "vpc-endpoint-id", "description"}, name) {
			taken = append(taken, filter{name, values})
			continue
		}
		kept++
		c.params.Set(fmt.Sprintf("Filter.%d.Name", kept), name)
		for j, value := range values {
			c.params.Set(fmt.Sprintf("Filter.%d.Value.%d", kept, j+1), value)
		}
	}
	return taken
}

func (f filter) passes(k *kind, item *node) bool {
	switch {
	case f.name == "description":
		return matches(f.values, cmp.Or(item.get("groupDescription"), item.get("description")))
	case f.name == "vpc-endpoint-id":
		return matches(f.values, item.get(endpoints.id))
	case strings.HasSuffix(f.name, "state"), f.name == "instance-state-name":
		return matches(f.values, k.stateIn(item).text)
	}
	for key, value := range tagsOf(item) {
		if f.name == "tag-key" && matches(f.values, key) || f.name == "tag:"+key && matches(f.values, value) {
			return true
		}
	}
	return false
}

// matches reports whether a text fits any of the patterns, in which * and ? are wild.
func matches(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.ContainsAny(pattern, "*?") {
			return pattern == text
		}
		return regexp.MustCompile("^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$").MatchString(text)
	})
}

func isList(n *node) bool {
	return len(n.kids) > 0 && (n.kids[0].name == "item" || n.kids[0].name == "member" || n.name == "HostedZones")
}

// shuffle reorders the lists at every depth.
func (c call) shuffle(doc *node) {
	if c.Shuffle == 0 || c.action == "ListHostedZonesByName" {
		return
	}
	c.account.replies++
	random := rand.New(rand.NewPCG(c.Shuffle, c.account.replies))
	for _, list := range doc.every() {
		if isList(list) {
			random.Shuffle(len(list.kids), func(i, j int) { list.kids[i], list.kids[j] = list.kids[j], list.kids[i] })
		}
	}
}

// paging names an operation's token in requests and in replies, its limit, and any flag that says that there is more.
type paging struct{ request, reply, limit, truncated string }

var (
	unpaged  = regexp.MustCompile(`^Describe(Addresses|AvailabilityZones|Regions|PlacementGroups|KeyPairs|TargetHealth|\w+Attributes?)$`)
	namesIDs = regexp.MustCompile(`(^|&)\w+(Id|Arns\.member|Names\.member)\.1=|(^|&)Names\.member\.1=`)
)

// paging is zero for what comes whole, as do resources that are asked for by ID.
func (c call) paging() paging {
	switch describes := strings.HasPrefix(c.action, "Describe"); {
	case unpaged.MatchString(c.action) || namesIDs.MatchString(c.params.Encode()):
		return paging{}
	case c.service == ec2 && describes:
		return paging{"NextToken", "nextToken", "MaxResults", ""}
	case c.service == elb && describes && c.action != "DescribeTags":
		return paging{"Marker", "NextMarker", "PageSize", ""}
	case c.service == iam && !strings.HasPrefix(c.action, "Get"):
		return paging{"Marker", "Marker", "MaxItems", "IsTruncated"}
	case c.action == "ListHostedZones":
		return paging{"marker", "NextMarker", "maxitems", "IsTruncated"}
	default:
		return paging{}
	}
}

// takePageSize removes the limit from the request, so that moto gives all.
func (c call) takePageSize(p paging) int {
	const largest = 1000
	asked, _ := strconv.Atoi(c.params.Get(p.limit)) // None is no limit.
	c.params.Del(p.limit)
	return min(cmp.Or(asked, largest), cmp.Or(c.PageSize, largest))
}

// cut keeps what does not fit in a page for the next request. So a page may be outdated, as AWS's may.
func (c call) cut(p paging, doc *node, size int) {
	holder := cmp.Or(doc.find(c.action+"Result"), doc)
	holder.drop(p.reply)
	list := first(holder.kids, isList)
	more := list != nil && len(list.kids) > size
	if more {
		c.account.cursors = append(c.account.cursors, branch(list.name, list.kids[size:]...))
		list.kids = list.kids[:size]
		holder.set(p.reply, strconv.Itoa(len(c.account.cursors)))
	}
	if p.truncated != "" {
		holder.set(p.truncated, strconv.FormatBool(more))
	}
}

func (c call) nextPage(p paging, token string) reply {
	n, err := strconv.Atoi(token)
	if err != nil || n < 1 || n > len(c.account.cursors) {
		return c.refuse("InvalidPaginationToken", "the token %s was never given out", token)
	}
	rest := *c.account.cursors[n-1]
	result := c.succeed(&rest)
	c.cut(p, result.doc, c.takePageSize(p))
	return result
}
