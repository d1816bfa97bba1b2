# `checkov --skip-download` checks template.yaml. Each check that is skipped says why.
file: [template.yaml]
framework: [cloudformation]
skip-check:
  # Bucket access logs would keep the names of dropped files, where erasure cannot reach them.
  - CKV_AWS_18
  # Old versions in the data and results buckets would keep erased people. The uploads bucket is versioned.
  - CKV_AWS_21
  # Alarms cannot publish to a topic under SNS's own key, and they hold only names and counts.
  - CKV_AWS_26
  # The queues are encrypted with SQS's own keys, which this check does not know.
  - CKV_AWS_27
  # A new account has no concurrency to reserve. The queue caps embed, and the throttle caps the API.
  - CKV_AWS_115
  # Failures go to each event source's own queue, which holds more than a function's dead-letter queue would.
  - CKV_AWS_116
  # The functions call only AWS's services, under IAM. A VPC would add endpoints to pay for.
  - CKV_AWS_117
  # The table, the logs and the functions' settings are encrypted under AWS's keys. No setting is a secret.
  - CKV_AWS_119
  - CKV_AWS_158
  - CKV_AWS_173
