package cli_test

import (
	"strings"
	"testing"

	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

const toAWS, toAzure = 3, 4

// formOn opens the form on a narrow terminal, and picks the platform that is some steps down the list.
func formOn(t *testing.T, cloud cloudtest.Cloud, steps int) *terminal {
	t.Helper()
	u := newUser(t, "")
	u.env = append(u.env, cloud.Env()...)
	term := u.onTerminalOf(24, 60, "create install-config")
	term.answer("Platform", strings.Repeat(down, steps)+enter)
	return term
}

// finishOnCloud answers from the masters on, at first with an architecture that no cloud has.
func (term *terminal) finishOnCloud() printed {
	term.Helper()
	term.answer("least", enter)
	term.answer("pods", enter)
	term.answer("s390x", down+down+enter)
	term.answer("has no", up+up+enter)
	term.answer("addresses", enter)
	term.answer("JSON", pullSecretFor("registry.example.com")+enter)
	term.answer(".pub", enter)
	term.finish(0)
	return printed{term.T, term.read("install-config.yaml")}
}

func TestTheFormOffersWhatAWSHas(t *testing.T) {
	t.Parallel()
	term := formOn(t, awstest.New(t), toAWS)
	// There are too many regions for the page, and what is typed must stay in sight.
	term.answer("narrow", "Q")
	term.answer("Q", erase+"us-w")
	term.answer("us-west-2", "est-2"+enter)
	term.answer("hyphens", "demo"+enter)
	term.answer("example.com", "example.com"+enter)
	term.finishOnCloud().has("region: us-west-2", "baseDomain: example.com", "architecture: amd64")
}

func TestTheFormOffersWhatAzureHas(t *testing.T) {
	t.Parallel()
	term := formOn(t, azuretest.New(t), toAzure)
	term.answer("northcentralus", "eastus"+enter)
	term.answer("hyphens", "demo"+enter)
	term.answer("example.com", "example.com"+enter)
	term.answer("dns-rg", "dns-rg"+enter)
	term.finishOnCloud().has("region: eastus", "baseDomainResourceGroupName: dns-rg")
}

func TestTheFormGoesOnWithoutTheCloud(t *testing.T) {
	t.Parallel()
	for fault, shown := range map[cloudtest.Fault]string{cloudtest.FailBefore: "Cannot list", cloudtest.HangBefore: "runs"} {
		cloud := azuretest.New(t)
		cloud.Faults().Inject(func(cloudtest.Call) cloudtest.Fault { return fault })
		term := formOn(t, cloud, toAzure)
		term.answer(shown, "eastus"+enter)
		term.answer("hyphens", "demo"+enter)
		term.answer("<base domain>", "example.org"+enter)
		term.answer("holds", "own-rg"+enter)
		term.finishOnCloud().has("region: eastus", "baseDomainResourceGroupName: own-rg")
	}
}
