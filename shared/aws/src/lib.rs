//! The storage traits on S3, DynamoDB, SQS and Batch.
