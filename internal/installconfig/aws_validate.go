package installconfig

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"slipway/internal/document"
)

// checkAWS completes and checks all that depends on the platform, once the common defaults are set.
func (l *loader) checkAWS() {
	l.foldAWS()
	l.refuseAWSExtras()
	l.checkAWSRegion()
	l.checkAWSCluster()
	l.checkAWSPools()
	l.checkAWSSubnets()
	l.checkAWSRange()
	l.checkAWSMTU()
	l.checkAWSHostedZone()
	l.checkAWSEndpoints()
	l.checkAWSTags()
}

// foldAWS moves the deprecated fields to their successors.
func (l *loader) foldAWS() {
	aws := l.Platform.AWS
	if aws.AMIID != "" {
		aws.DefaultMachinePlatform = cmp.Or(aws.DefaultMachinePlatform, &AWSPool{})
		if pool := aws.DefaultMachinePlatform; pool.AMIID == "" {
			pool.AMIID, l.source.older[defaultSettingsPath(PlatformAWS)+".amiID"] = aws.AMIID, "platform.aws.amiID"
		} else {
			l.warn("platform.aws.amiID", "is ignored, because defaultMachinePlatform.amiID is set", "remove it")
		}
	}
	if older := aws.ExperimentalPropagateUserTags; older != nil {
		aws.PropagateUserTags = *older // As in openshift-install, the older name wins.
	}
	aws.BestEffortDeleteIgnition = aws.BestEffortDeleteIgnition || aws.PreserveBootstrapIgnition
	l.foldAWSSubnets()
	aws.deprecatedAWS = deprecatedAWS{}
}

// refuseAWSExtras refuses what openshift-install can do on AWS and Slipway cannot.
func (l *loader) refuseAWSExtras() {
	l.refuseCloudExtras("platform.aws", &l.Platform.AWS.onlyDefaults)
	l.refuseUnknown("platform.aws", "publicIpv4Pool")
	for path, pool := range l.pools() {
		if strings.EqualFold(pool.Name, "edge") {
			l.reword(path+".name", "an edge pool "+notYet, notYetFix)
		}
	}
	for _, path := range l.poolSettings(PlatformAWS) {
		l.refuseUnknown(path, "cpuOptions", "hostPlacement", "rootVolume.throughput")
	}
}

func isAWSRegion(name string) bool { return matches(`^[a-z]+(-[a-z]+)+-\d+$`, name) }

func (l *loader) checkAWSRegion() {
	const field = "platform.aws.region"
	aws := l.Platform.AWS
	switch aws.Region = strings.ToLower(strings.TrimSpace(aws.Region)); {
	case aws.Region == "":
		l.fail(field, "is missing", "add one, such as `region: us-east-1`")
	case !isAWSRegion(aws.Region):
		l.fail(field, "is not a region's name", "write one such as us-east-1, without a zone's letter")
	case strings.Contains(aws.Region, "-iso"):
		l.fail(field, "an isolated region "+notYet, "use openshift-install")
	}
}

// checkAWSCluster holds the fields that all platforms have to what AWS allows.
func (l *loader) checkAWSCluster() {
	if l.Publish == PublishMixed {
		l.fail("publish", "Mixed needs platform azure", "use External or Internal")
	}
	if matches(`^internal([.-]|$)`, l.Metadata.Name) {
		l.fail("metadata.name", `would start the load balancers' names with "internal-", which AWS forbids`, "start it with another word")
	}
}

func (l *loader) checkAWSHostedZone() {
	const zone, role = "platform.aws.hostedZone", "platform.aws.hostedZoneRole"
	aws := l.Platform.AWS
	switch aws.HostedZone = strings.TrimPrefix(strings.TrimSpace(aws.HostedZone), "/hostedzone/"); {
	case aws.HostedZone == "":
	case !aws.VPC.Exists():
		l.fail(zone, "must be associated with the cluster's VPC, which does not exist yet", "list that VPC's subnets under platform.aws.vpc.subnets, or remove it")
	case !matches(`^[A-Z0-9]{1,32}$`, aws.HostedZone):
		l.fail(zone, "is not a hosted zone's ID", "write one such as Z0123456789ABCDEFGHIJ")
	}
	switch {
	case aws.HostedZoneRole == "":
	case aws.HostedZone == "":
		l.fail(role, "is only for a hosted zone of your own", "add hostedZone, or remove it")
	case !matches(`^arn:aws[a-z-]*:iam::\d{12}:role/\S+$`, aws.HostedZoneRole):
		l.fail(role, "is not a role's ARN", "write arn:aws:iam::ACCOUNT:role/NAME")
	case l.CredentialsMode != CredentialsPassthrough && l.CredentialsMode != CredentialsManual:
		l.fail("credentialsMode", "lets the cluster mint users, and they could not assume "+role, "set it to Passthrough or Manual")
	}
}

func (l *loader) checkAWSEndpoints() {
	endpoints := l.Platform.AWS.ServiceEndpoints
	for i := range endpoints {
		endpoint, path := &endpoints[i], document.Index("platform.aws.serviceEndpoints", i)
		switch endpoint.Name = strings.ToLower(strings.TrimSpace(endpoint.Name)); {
		case !matches(`^[a-z0-9-]+$`, endpoint.Name):
			l.fail(path+".name", "is not a service's name", "write one such as ec2 or s3")
		case slices.ContainsFunc(endpoints[:i], func(earlier AWSServiceEndpoint) bool { return earlier.Name == endpoint.Name }):
			l.fail(path+".name", "gives "+endpoint.Name+" a second endpoint", "keep one of the two")
		}
		// The cluster's Infrastructure object insists on the scheme.
		if endpoint.URL = strings.TrimSpace(endpoint.URL); !strings.Contains(endpoint.URL, "://") {
			endpoint.URL = "https://" + endpoint.URL
		}
		address, err := url.Parse(endpoint.URL)
		if err != nil || address.Hostname() == "" || strings.TrimSuffix(endpoint.URL, "/") != "https://"+address.Host {
			l.fail(path+".url", "is not the HTTPS address of a host", "write https://HOST[:PORT], with nothing else")
		}
	}
}

func (l *loader) checkAWSTags() {
	const (
		path, limit = "platform.aws.userTags", 25
		allowed     = "letters, digits, spaces and _.:/=+-@,;<>?"
	)
	// These are the characters that the cluster's Infrastructure object takes.
	text := regexp.MustCompile(`^[\w .:/=+\-@,;<>?]+$`)
	reserved := regexp.MustCompile(`^(?i:name$|aws:)|^([^/]*\.)?(kubernetes|openshift)\.io/|^sigs\.k8s\.io/cluster-api-provider-aws/|^openshiftClusterID$|^slipway-`)
	tags := l.Platform.AWS.UserTags
	if len(tags) > limit {
		l.fail(path, fmt.Sprintf("has %d tags", len(tags)), fmt.Sprintf("use at most %d, since the cluster needs room for its own", limit))
		return
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		switch field := document.Child(path, document.Printable(key)); {
		case reserved.MatchString(key):
			l.fail(field, "is a tag that AWS or the cluster sets", "choose another key")
		case !text.MatchString(key) || len(key) > 128:
			l.fail(field, "is not a tag's key", "use 1 to 128 "+allowed)
		case !text.MatchString(tags[key]) || len(tags[key]) > 256:
			l.fail(field, "does not have a tag's value", "use 1 to 256 "+allowed)
		}
	}
}
