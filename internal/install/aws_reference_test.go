package install

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"slipway/internal/assets"
	"slipway/internal/release"
	"slipway/internal/testutil"
)

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestAWSOutputsEqualUpstreams(t *testing.T) {
	a := newAWSAccount(t)
	outputs := testutil.Reference(t, "outputs")
	both, subnets := a.newVPC(t, 3)
	private, more := a.newVPC(t, 0)
	renames := []string{
		"Z0EXAMPLE00000", a.publicZone(t), "ami-0b6b825641a2ea530", "ami-0a", "aws-mock.example.com", "ec2.us-east-1.amazonaws.com",
		encoded("dummy-key-id"), encoded(os.Getenv("AWS_ACCESS_KEY_ID")), encoded("dummy-aws-secret"), encoded(os.Getenv("AWS_SECRET_ACCESS_KEY")),
		"vpc-00000000000000001", both, "vpc-00000000000000002", private,
	}
	for i, id := range append(subnets, more...) {
		renames = append(renames, fmt.Sprintf("subnet-%016d%c", 1+i/3, 'a'+i%3), id)
	}
	differences := []string{
		`:status\.platformStatus\.aws\.cloudLoadBalancerConfig$`, // It holds the default, and 4.19's cluster drops it.
		`-bootstrap\.yaml:spec\.subnet\.id$`,                     // Upstream picks one of the user's subnets by chance.
	}
	for _, name := range []string{"aws-default", "aws-5-workers", "aws-custom", "aws-existing-vpc"} {
		t.Run(name, func(t *testing.T) {
			cloudReference{dir: outputs + "/" + name, bootImages: []byte(awsImages), renames: renames, differences: differences}.compare(t)
		})
	}
}

// TestAWSReferenceVerdicts covers the rows that get past the offline checks.
func TestAWSReferenceVerdicts(t *testing.T) {
	newAWSAccount(t)
	configs := &site{t: t, Options: Options{Dir: testutil.Reference(t, "configs")}}
	for _, row := range tsvRows(configs.read("verdicts.tsv")) {
		name, must, field := row[0], row[1], row[2]
		if !strings.Contains(name, "aws-") || must != "accept" && !testutil.OnlyTheCloudShows(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if s := newCloudSite(t, configs.read(name+".yaml"), []byte(awsImages)); must == "accept" {
				s.create(assets.Manifests)
			} else {
				s.refusedConfig(field)
			}
		})
	}
}

// TestUpstreamsMisplacedMasterIsFound has openshift-install's two generators list the zones in different orders.
func TestUpstreamsMisplacedMasterIsFound(t *testing.T) {
	const made = "cluster-api/machines/10_inframachine_awsvpc-SUFFIX-master-1.yaml"
	upstream := &site{t: t, Options: Options{Dir: testutil.Reference(t, "outputs", "aws-existing-vpc", "manifests-out")}}
	s := &site{t: t, Options: Options{Dir: t.TempDir()}}
	s.write(".openshift_install_state.json", "{}")
	for name, text := range upstream.files() {
		if strings.HasPrefix(name, "cluster-api/") || strings.Contains(name, "-machine") && !strings.Contains(text, "kind: Secret") && !strings.Contains(text, "<CERT>") {
			s.write(name, strings.ReplaceAll(text, "<SUFFIX>", "x7k2p"))
		}
	}
	if report := s.validated(t, release.V419); report.Errors > 0 {
		t.Fatal(report)
	}
	s.replace(made, "01b", "01c")
	s.contains(s.validated(t, release.V419).String(), "master-machines-1.yaml:", "is us-east-1b, but awsvpc-x7k2p-master-1 is made with us-east-1c, at "+made)
}
