// Package account reaches an AWS account: credentials, endpoints, retries, paging, and the wording of errors.
//
// The linker keeps every method of a type that is put in an interface or given as a type argument,
// and of its fields' types. For a client that is tens of megabytes, so an Account and its clients
// are only ever called, and the SDK's paginators and waiters are not used.
package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"slipway/internal/platform/aws/layout"
)

// Account is an account, as seen from one region.
type Account struct {
	Region    string
	Partition layout.Partition

	EC2     *ec2.Client
	EFS     *efs.Client
	Classic *elb.Client
	ELB     *elbv2.Client
	IAM     *iam.Client
	Quotas  *servicequotas.Client
	Route53 *route53.Client
	S3      *s3.Client
	STS     *sts.Client
	Tagging *tagging.Client

	// Credentials are those that the SDK's usual rules found. They are temporary if they have a session token.
	Credentials aws.Credentials

	config    aws.Config
	endpoints map[string]string
}

// Open finds credentials, and calls nothing else. Without a region it takes the user's default, or else us-east-1.
func Open(ctx context.Context, region string, endpoints []layout.Endpoint) (*Account, error) {
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(region), config.WithDefaultRegion(layout.PartitionOf("").Home),
		config.WithRetryer(patient), config.WithLogger(logging.Nop{}), config.WithHTTPClient(newHTTPClient()))
	if err != nil {
		return nil, fmt.Errorf("cannot read the AWS configuration: %w", Explain(err))
	}
	shareConnections(&settings)
	credentials, err := settings.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), noCredentials(err))
	}
	urls := map[string]string{}
	for _, endpoint := range endpoints {
		urls[endpoint.Name] = endpoint.URL
	}
	account := connect(settings, urls)
	account.Credentials = credentials
	return account, nil
}

func noCredentials(err error) error {
	// The metadata service is the SDK's last resort, so its failure means that nothing is set up.
	if service, _ := callOf(err); service == "ec2imds" {
		return errors.New("there are no AWS credentials; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or run `aws configure`")
	}
	return fmt.Errorf("cannot get AWS credentials: %w", Explain(err))
}

func connect(settings aws.Config, endpoints map[string]string) *Account {
	override := func(base **string, service string) {
		if url := endpoints[service]; url != "" {
			*base = &url
		}
	}
	// At an address of the user's, the SDK signs for the client's region, and a global service takes only its own.
	partition := layout.PartitionOf(settings.Region)
	global := func(region string) aws.Config {
		moved := settings.Copy()
		moved.Region = region
		return moved
	}
	return &Account{
		Region: settings.Region, Partition: partition, config: settings, endpoints: endpoints,

		EC2:     ec2.NewFromConfig(settings, func(o *ec2.Options) { override(&o.BaseEndpoint, "ec2") }),
		EFS:     efs.NewFromConfig(settings, func(o *efs.Options) { override(&o.BaseEndpoint, "elasticfilesystem") }),
		Classic: elb.NewFromConfig(settings, func(o *elb.Options) { override(&o.BaseEndpoint, "elasticloadbalancing") }),
		ELB:     elbv2.NewFromConfig(settings, func(o *elbv2.Options) { override(&o.BaseEndpoint, "elasticloadbalancing") }),
		IAM:     iam.NewFromConfig(global(partition.Home), func(o *iam.Options) { override(&o.BaseEndpoint, "iam") }),
		Quotas:  servicequotas.NewFromConfig(settings, func(o *servicequotas.Options) { override(&o.BaseEndpoint, "servicequotas") }),
		Route53: route53.NewFromConfig(global(partition.DNSHome), func(o *route53.Options) { override(&o.BaseEndpoint, "route53") }),
		S3:      s3.NewFromConfig(settings, func(o *s3.Options) { override(&o.BaseEndpoint, "s3") }),
		STS:     sts.NewFromConfig(settings, func(o *sts.Options) { override(&o.BaseEndpoint, "sts") }),
		Tagging: tagging.NewFromConfig(settings, func(o *tagging.Options) { override(&o.BaseEndpoint, "tagging") }),
	}
}

// Caller returns the user or session that the credentials are for.
func (a *Account) Caller(ctx context.Context) (arn.ARN, error) {
	caller, err := Briefly(ctx, func(ctx context.Context) (*sts.GetCallerIdentityOutput, error) {
		return a.STS.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	})
	if err != nil {
		return arn.ARN{}, err
	}
	return arn.Parse(aws.ToString(caller.Arn))
}

// As returns the account of a role, which is assumed at the first call. Without a role it returns this one.
func (a *Account) As(role string) *Account {
	if role == "" {
		return a
	}
	settings := a.config.Copy()
	settings.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(a.STS, role))
	return connect(settings, a.endpoints)
}

// In returns the account as seen from another region. The user's endpoints are for this one, and are left behind.
func (a *Account) In(region string) *Account {
	if region == a.Region {
		return a
	}
	settings := a.config.Copy()
	settings.Region = region
	return connect(settings, nil)
}
