package layout

import "strings"

// Partition is a group of regions that share accounts.
type Partition struct {
	// ID is the second field of its ARNs.
	ID string
	// Suffix ends the names of its services.
	Suffix string
	// Home and DNSHome are the regions that answer for IAM and for Route 53.
	Home, DNSHome string
	// Aliases says that its DNS records can be aliases of load balancers.
	Aliases bool
}

// PartitionOf returns a region's.
func PartitionOf(region string) Partition {
	switch {
	case strings.HasPrefix(region, "us-gov-"):
		return Partition{ID: "aws-us-gov", Suffix: "amazonaws.com", Home: "us-gov-west-1", DNSHome: "us-gov-west-1"}
	case strings.HasPrefix(region, "cn-"):
		return Partition{ID: "aws-cn", Suffix: "amazonaws.com.cn", Home: "cn-north-1", DNSHome: "cn-northwest-1", Aliases: true}
	default:
		return Partition{ID: "aws", Suffix: "amazonaws.com", Home: "us-east-1", DNSHome: "us-east-1", Aliases: true}
	}
}
