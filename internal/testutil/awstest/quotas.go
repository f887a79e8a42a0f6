package awstest

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// The quotas that are enforced as well as reported.
const (
	vpcQuota     = "vpc/L-F678F1CE"
	addressQuota = "ec2/L-0263D0A3"
)

// defaultQuotas are by service and code. They are AWS's defaults, with addresses and vCPUs raised as for OpenShift they must be.
func defaultQuotas() map[string]float64 {
	return map[string]float64{
		vpcQuota: 5, addressQuota: 20,
		"vpc/L-A4707A72": 5, "vpc/L-FE5A380F": 5, "vpc/L-E79EC296": 2500, "ec2/L-1216C47A": 256,
		elb + "/L-69A177A2": 50, elb + "/L-E9E9831D": 20,
	}
}

// SetQuota sets the quota that a service, such as "ec2", has under a code, such as "L-0263D0A3".
func (a *Account) SetQuota(service, code string, value float64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.quotas[service+"/"+code] = value
}

func (c call) reached(quota string, used int) bool { return float64(used) >= c.account.quotas[quota] }

func quotaRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"servicequotas:GetServiceQuota":             call.answerQuotas,
		"servicequotas:GetAWSDefaultServiceQuota":   call.answerQuotas,
		"servicequotas:ListServiceQuotas":           call.answerQuotas,
		"servicequotas:ListAWSDefaultServiceQuotas": call.answerQuotas,
	}[operation]
}

type quota struct {
	ServiceCode, QuotaCode string
	Value                  float64
}

func (c call) answerQuotas() reply {
	var asked struct{ ServiceCode, QuotaCode, NextToken string }
	if err := c.decode(&asked); err != nil {
		return c.refuse("IllegalArgumentException", "%v", err)
	}
	var found []quota
	for _, key := range slices.Sorted(maps.Keys(c.account.quotas)) {
		if service, code, _ := strings.Cut(key, "/"); service == asked.ServiceCode && (asked.QuotaCode == "" || asked.QuotaCode == code) {
			found = append(found, quota{service, code, c.account.quotas[key]})
		}
	}
	switch {
	case strings.HasPrefix(c.action, "List"):
		page, next := pageOf(found, asked.NextToken, c.takePageSize(paging{}))
		return c.document(http.StatusOK, struct {
			Quotas    []quota
			NextToken string `json:",omitempty"`
		}{page, next})
	case len(found) == 0:
		return c.refuse("NoSuchResourceException", "there is no quota %s", asked.QuotaCode)
	default:
		return c.document(http.StatusOK, struct{ Quota quota }{found[0]})
	}
}

// pageOf pages a list for a JSON service, with offsets for tokens.
func pageOf[T any](all []T, token string, size int) (page []T, next string) {
	start, _ := strconv.Atoi(token) // The first page has none.
	if page = all[min(start, len(all)):]; len(page) > size {
		return page[:size], strconv.Itoa(start + size)
	}
	return page, ""
}
