import * as z from 'zod';
import { emptyReply, jsonReply } from '../http/exchange.ts';
import { ordered, page } from '../http/lists.ts';
import { type Call, type Routes, requireWriter } from '../http/route.ts';
import { found, Refusal } from '../refusal.ts';
import { commentShape } from '../shapes/issues.ts';
import { addComment, deleteComment, editComment } from '../state/issues.ts';
import type { CommentRecord } from '../state/records.ts';

export const commentRoutes: Routes = {
  'GET /issues/comments': (call) =>
    page(call, ordered(call, [...call.repo.comments.values()], 'asc'), commentShape),

  'GET /issues/{id}/comments': (call) => {
    const since = Date.parse(call.query.get('since') ?? '') || 0;
    const comments = call.repo.item(call.id).comments.filter((comment) => comment.updatedAt >= since);
    return page(call, comments, commentShape);
  },

  'POST /issues/{id}/comments': (call) => {
    const { repo } = call;
    if (repo.item(call.id).isLocked)
      throw new Refusal(403, 'Unable to create comment because issue is locked.');
    return jsonReply(commentShape(repo, addComment(repo, repo.item(call.id), call.user, bodyOf(call))), 201);
  },

  'GET /issues/comments/{id}': ({ repo, id }) => jsonReply(commentShape(repo, found(repo.comments.get(id)))),

  'PATCH /issues/comments/{id}': (call) => {
    const comment = editable(call);
    editComment(call.repo, comment, bodyOf(call));
    return jsonReply(commentShape(call.repo, comment));
  },

  'DELETE /issues/comments/{id}': (call) => {
    deleteComment(call.repo, editable(call).id);
    return emptyReply();
  },
};

export function bodyOf(call: Call): string {
  return z.object({ body: z.string() }).parse(call.request.body).body;
}

/** Anyone with write access can change anybody's comment. */
function editable(call: Call): CommentRecord {
  const comment = found(call.repo.comments.get(call.id));
  if (comment.author !== call.user) requireWriter(call);
  return comment;
}
