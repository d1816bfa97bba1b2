//! `shortlist serve`: the whole service in one process, on a folder.

mod guard;

use std::{io, net::Ipv4Addr, path::PathBuf, sync::Arc};

use anyhow::{Context as _, bail};
use axum::{
    Router,
    extract::{Path, Request, State, rejection::PathRejection},
    http::{StatusCode, header},
    middleware,
    routing::put,
};
use futures::TryStreamExt;
use shortlist_api::{Context, Problem};
use shortlist_domain::{Reading, limits};
use shortlist_local::{Data, DropFolder, Events, UPLOAD_ROUTE};
use shortlist_service::{
    Store, embed,
    ports::{Encoder, PortResult},
    uploads,
};
use tokio::net::TcpListener;

use crate::{Global, model};

/// The options of `shortlist serve`.
#[derive(clap::Args)]
pub struct Args {
    /// Where everything is kept. Drop files in its uploads/POOL/, and fetch rankings from its results/
    #[arg(long, value_name = "FOLDER", default_value = "shortlist-data")]
    data: PathBuf,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7878)]
    port: u16,
}

/// Serves until it is interrupted. The first line of standard output is its address.
pub fn run(global: &Global, Args { data: folder, port }: Args) -> anyhow::Result<()> {
    log_warnings();
    let runtime = tokio::runtime::Runtime::new()?;
    let data = Data::open(&folder)?;
    let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
    let listener =
        listener.with_context(|| format!("port {port} cannot be used; name another with --port"))?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
    let reader = model::reader(global)?;
    let encoder = Arc::new(Background { encoder: embed::Local(reader), threads });

    let outcome = runtime.block_on(async {
        let router = router(data.store.clone(), data.drops.clone());
        let mut events = Events::start(data, encoder).await?;
        println!("http://{}", listener.local_addr()?);
        eprintln!("Open that address, or drop files in {}", folder.join("uploads").join("POOL").display());
        // There is nothing to shut down: whatever was acknowledged is on the disk, and the rest resumes.
        tokio::select! {
            served = axum::serve(listener, router) => Ok(served?),
            () = events.crashed() => bail!("the work in the background crashed; nothing is lost, so start again"),
        }
    });
    runtime.shutdown_background();
    outcome
}

/// Sends the use cases' warnings and errors to standard error.
pub fn log_warnings() {
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::WARN)
        .with_ansi(false)
        .with_writer(io::stderr)
        .init();
}

fn router(store: Store, drops: Arc<DropFolder>) -> Router {
    let receiver = put(receive).with_state((store.clone(), drops.clone()));
    shortlist_api::everything(Context { store, links: drops })
        .route(&format!("{UPLOAD_ROUTE}{{*path}}"), receiver)
        .layer(middleware::from_fn(guard::admit))
}

/// What S3 does for a signed link.
async fn receive(
    State((store, drops)): State<(Store, Arc<DropFolder>)>,
    path: Result<Path<String>, PathRejection>,
    request: Request,
) -> Result<(), Problem> {
    let path = path.map(|path| path.0).unwrap_or_default();
    if !uploads::is_awaited(&store, &path).await? {
        return Err(Problem::new(StatusCode::NOT_FOUND, "this link is used up; ask for a new one"));
    }
    let length =
        request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<u64>().ok());
    let body = request.into_body().into_data_stream().map_err(io::Error::other);
    let stored = match length {
        Some(length) if length > limits::FILE_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
        _ => drops.receive(&path, body).await,
    };
    stored.map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => Problem::new(StatusCode::PAYLOAD_TOO_LARGE, uploads::too_large()),
        _ => Problem::new(StatusCode::SERVICE_UNAVAILABLE, format!("the file was not stored: {error}")),
    })
}

/// Embeds files on threads of their own, so that a star is not queued behind a chunk.
struct Background {
    encoder: embed::Local,
    threads: rayon::ThreadPool,
}

impl Encoder for Background {
    fn id(&self) -> &str {
        self.encoder.id()
    }

    fn read_headlines(&self, headlines: &[&str]) -> PortResult<Vec<Reading>> {
        self.threads.install(|| self.encoder.read_headlines(headlines))
    }

    fn read_keywords(&self, keywords: &[&str]) -> PortResult<Vec<Reading>> {
        self.encoder.read_keywords(keywords)
    }
}
