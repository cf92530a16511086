//! Owners and their tokens.

use super::{Asker, Paging, Reply, Routes, Shared, page_size};
use crate::body::Small;
use crate::failure::Failure;
use agon_league::{Grant, Owner, Page};
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(sign_up, owners))
        .routes(routes!(me))
        .routes(routes!(issue))
        .routes(routes!(revoke))
        .routes(routes!(invite))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SignUp {
    name: String,
    /// Needed unless sign-up is open.
    invitation: Option<String>,
}

/// Signs up, and returns a token.
#[utoipa::path(post, path = "/api/v1/owners", tag = "anyone", request_body = SignUp, responses((status = OK, body = Grant)))]
async fn sign_up(app: Shared, Small(form): Small<SignUp>) -> Reply<Grant> {
    app.ask(move |league| league.sign_up(&form.name, form.invitation.as_deref())).await.map(Json)
}

/// All owners, newest first.
#[utoipa::path(get, path = "/api/v1/owners", tag = "organizer", params(Paging), responses((status = OK, body = Page<Owner>)))]
async fn owners(
    app: Shared,
    asker: Asker,
    Query(Paging { before, limit }): Query<Paging>,
) -> Reply<Page<Owner>> {
    let limit = page_size(limit)?;
    app.ask(move |league| league.owners(*asker, before, limit)).await.map(Json)
}

/// Whose token this is.
#[utoipa::path(get, path = "/api/v1/me", tag = "member", responses((status = OK, body = Owner)))]
async fn me(app: Shared, asker: Asker) -> Reply<Owner> {
    app.ask(move |league| league.me(*asker)).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewToken {
    /// A new name makes an owner.
    owner: String,
    #[serde(default)]
    organizer: bool,
}

/// Issues a token.
#[utoipa::path(post, path = "/api/v1/tokens", tag = "organizer", request_body = NewToken, responses((status = OK, body = Grant)))]
async fn issue(app: Shared, asker: Asker, Small(form): Small<NewToken>) -> Reply<Grant> {
    app.ask(move |league| league.issue_token(*asker, &form.owner, form.organizer)).await.map(Json)
}

/// Revokes one.
#[utoipa::path(delete, path = "/api/v1/tokens/{id}", tag = "owner", responses((status = NO_CONTENT)))]
async fn revoke(app: Shared, asker: Asker, Path(id): Path<i64>) -> Result<StatusCode, Failure> {
    app.ask(move |league| league.revoke_token(*asker, id)).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
struct Invitation {
    invitation: String,
}

/// Makes an invitation, which is good for one sign-up within 30 days.
#[utoipa::path(post, path = "/api/v1/invitations", tag = "organizer", responses((status = OK, body = Invitation)))]
async fn invite(app: Shared, asker: Asker) -> Reply<Invitation> {
    app.ask(move |league| league.invite(*asker))
        .await
        .map(|invitation| Json(Invitation { invitation }))
}
