package infra

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table of permissions in docs/aws.md")

func permissionsTable() string {
	rows := []string{"| For | Actions |", "|---|---|"}
	operators := []permissions{{purpose: "operators' users, in Mint mode", actions: mintActions()}, {purpose: "operators, in Passthrough mode", actions: passthroughActions()}}
	for _, p := range append(allPermissions(), operators...) {
		var cell []string
		last := ""
		for _, action := range distinct(p.actions) {
			service, name, _ := strings.Cut(action, ":")
			if service != last {
				cell, last = append(cell, "**"+service+":**"), service
			}
			cell = append(cell, name)
		}
		rows = append(rows, fmt.Sprintf("| %s%s | %s |", strings.ToUpper(p.purpose[:1]), p.purpose[1:], strings.Join(cell, " ")))
	}
	return strings.Join(rows, "\n") + "\n"
}

func TestTheDocsListThePermissions(t *testing.T) {
	const path = "../../../../docs/aws.md"
	page := string(must(os.ReadFile(path)))
	table := regexp.MustCompile(`\| For \| Actions \|\n(\|.*\n)*`)
	switch {
	case table.FindString(page) == permissionsTable():
	case *update:
		must(page, os.WriteFile(path, []byte(table.ReplaceAllLiteralString(page, permissionsTable())), 0o644))
	default:
		t.Error("the table in docs/aws.md is out of date; run this test with -update")
	}
}

// The other tests hold the calls that they see against the list. This one also covers those that no test makes.
func TestEachCallInTheSourceHasItsPermission(t *testing.T) {
	services := map[string]string{
		"EC2": "ec2", "EFS": "elasticfilesystem", "Classic": "elasticloadbalancing", "ELB": "elasticloadbalancing", "IAM": "iam",
		"Quotas": "servicequotas", "Route53": "route53", "S3": "s3", "STS": "sts", "Tagging": "tag",
	}
	call := regexp.MustCompile(`[\w)]\.(\w+)\.([A-Z]\w+)`)
	found := 0
	for _, path := range where(must(filepath.Glob("../*/*.go")), func(path string) bool { return !strings.HasSuffix(path, "_test.go") }) {
		for _, match := range call.FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
			if service := services[match[1]]; service != "" {
				if found++; !documented(service + ":" + match[2]) {
					t.Errorf("%s calls %s:%s, which is not among the documented permissions", path, service, match[2])
				}
			}
		}
	}
	if found < 100 {
		t.Errorf("only %d calls were recognised", found)
	}
}

// documented reports whether the action that permits a call is listed. Only S3's have other names than their calls.
func documented(call string) bool {
	if action, differs := map[string]string{
		"s3:HeadBucket": "s3:ListBucket", "s3:HeadObject": "s3:GetObject", "s3:ListBuckets": "s3:ListAllMyBuckets",
		"s3:ListObjectVersions": "s3:ListBucketVersions", "s3:DeleteObjects": "s3:DeleteObject",
	}[call]; differs {
		call = action
	}
	return slices.ContainsFunc(allPermissions(), func(p permissions) bool { return slices.Contains(p.actions, call) })
}
