//! Presigned S3 addresses.

use async_trait::async_trait;
use aws_sdk_s3::{Client, presigning::PresigningConfig};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use shortlist_service::ports::{LINK_LIFETIME, Links, PortResult};

use crate::failure::{broken, refused};

const NOT_IN_FILE_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// Links that act with the rights of the function that signed them.
pub struct SignedLinks {
    pub(crate) client: Client,
    pub(crate) uploads: String,
    pub(crate) data: String,
}

#[async_trait]
impl Links for SignedLinks {
    async fn for_upload(&self, path: &str) -> PortResult<String> {
        let signed = self.client.put_object().bucket(&self.uploads).key(path).presigned(lifetime()?).await;
        Ok(signed.map_err(|error| refused("signing an upload", error))?.uri().into())
    }

    async fn for_download(&self, path: &str) -> PortResult<Option<String>> {
        let name = utf8_percent_encode(path.rsplit('/').next().unwrap_or(path), NOT_IN_FILE_NAME);
        let request = self.client.get_object().bucket(&self.data).key(path);
        let request = request.response_content_disposition(format!("attachment; filename*=UTF-8''{name}"));
        let signed = request.presigned(lifetime()?).await;
        Ok(Some(signed.map_err(|error| refused("signing a download", error))?.uri().into()))
    }
}

fn lifetime() -> PortResult<PresigningConfig> {
    PresigningConfig::expires_in(LINK_LIFETIME).map_err(|error| broken("signing a link", &error))
}
