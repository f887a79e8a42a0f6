# Valid objects that between them use every sort of rule: types, formats, enums,
# patterns, bounds, list keys, defaults, nullable fields, subresources and CEL.
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 50-example
  labels: {machineconfiguration.openshift.io/role: worker}
  annotations: {example.com/note: text}
  finalizers: [example.com/keep]
spec:
  config: {ignition: {version: 3.5.0}}
  kernelArguments: [quiet]
  kernelType: default
  extensions: [usbguard]
  fips: false
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {name: infra}
spec:
  machineConfigSelector:
    matchExpressions:
    - {key: machineconfiguration.openshift.io/role, operator: In, values: [worker, infra]}
  nodeSelector: {matchLabels: {node-role.kubernetes.io/infra: ""}}
  maxUnavailable: 25%
  paused: true
  pinnedImageSets: [{name: base}]
status: {machineCount: 1}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: KubeletConfig
metadata: {name: pods}
spec:
  autoSizingReserved: true
  logLevel: 4
  kubeletConfig: {maxPods: 500}
  tlsSecurityProfile: {type: Custom, custom: {ciphers: [ECDHE-RSA-AES128-GCM-SHA256], minTLSVersion: VersionTLS12}}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: ContainerRuntimeConfig
metadata: {name: pids}
spec:
  containerRuntimeConfig: {pidsLimit: 2048, logSizeMax: 50Mi, defaultRuntime: crun}
---
apiVersion: config.openshift.io/v1
kind: Network
metadata: {name: cluster}
spec:
  clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}]
  serviceNodePortRange: 30000-32767
  networkDiagnostics:
    mode: All
    sourcePlacement: {nodeSelector: {zone: a}}
---
apiVersion: config.openshift.io/v1
kind: ImageDigestMirrorSet
metadata: {name: mirrors}
spec:
  imageDigestMirrors:
  - {source: registry.example.com/a, mirrors: [mirror.example.com/a], mirrorSourcePolicy: NeverContactSource}
---
apiVersion: config.openshift.io/v1
kind: APIServer
metadata: {name: cluster}
spec:
  audit:
    customRules: [{group: admins, profile: WriteRequestBodies}]
  encryption: {type: aesgcm}
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
spec:
  platformSpec:
    type: BareMetal
    baremetal:
      apiServerInternalIPs: [10.0.0.5, "fd00::5"]
      machineNetworks: [10.0.0.0/16]
status: {infrastructureTopology: HighlyAvailable}
---
apiVersion: config.openshift.io/v1
kind: FeatureGate
metadata: {name: cluster}
spec:
  featureSet: CustomNoUpgrade
  customNoUpgrade: {enabled: [Example]}
---
apiVersion: operator.openshift.io/v1
kind: Network
metadata: {name: cluster}
spec:
  logLevel: Debug
  defaultNetwork:
    type: OVNKubernetes
    ovnKubernetesConfig:
      mtu: 1400
      genevePort: 6081
      ipv4: {internalJoinSubnet: 100.99.0.0/16}
      ipsecConfig: {mode: Full}
      policyAuditConfig: {rateLimit: 20}
---
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: default, namespace: default}
spec:
  replicas: 3
  endpointPublishingStrategy:
    type: HostNetwork
    hostNetwork: {httpPort: 8080}
  tuningOptions: {clientTimeout: 30s, threadCount: 4}
  httpHeaders:
    actions:
      request:
      - {name: X-Zone, action: {type: Set, set: {value: a}}}
---
apiVersion: operator.openshift.io/v1
kind: MachineConfiguration
metadata: {name: cluster}
spec:
  nodeDisruptionPolicy:
    files:
    - path: /etc/chrony.conf
      actions: [{type: Restart, restart: {serviceName: chronyd.service}}]
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: workers, namespace: default}
spec:
  replicas: 2
  deletePolicy: Oldest
  template:
    metadata: {labels: {pool: worker}}
    spec:
      lifecycleHooks: {preDrain: [{name: example.com/Hook, owner: example}]}
      taints: [{key: a, effect: NoSchedule, timeAdded: "2030-01-01T00:00:00Z"}]
