import * as z from 'zod';
import { changedFiles, isInDiff } from '../git/history.ts';
import { jsonReply, type Reply } from '../http/exchange.ts';
import { ordered, page } from '../http/lists.ts';
import type { Call, Routes } from '../http/route.ts';
import { found, invalid } from '../refusal.ts';
import { inlineCommentShape, listedPullShape, reviewShape } from '../shapes/pulls.ts';
import type { InlineCommentRecord } from '../state/records.ts';
import { addInlineComment, addReply, addReview, allInlineComments, canSee } from '../state/reviews.ts';
import { bodyOf } from './comments.ts';

const STATE_BY_EVENT = {
  APPROVE: 'APPROVED',
  REQUEST_CHANGES: 'CHANGES_REQUESTED',
  COMMENT: 'COMMENTED',
} as const;

const inline = z.object({ body: z.string(), path: z.string(), line: z.number() });
const newReview = z.object({
  event: z.enum(['APPROVE', 'REQUEST_CHANGES', 'COMMENT']).optional(),
  body: z.string().optional(),
  commit_id: z.string().optional(),
  comments: z.array(inline).optional(),
});
const newComment = z.union([z.object({ in_reply_to: z.number() }), inline.extend({ commit_id: z.string() })]);

export const reviewRoutes: Routes = {
  'GET /pulls/{id}/reviews': (call) => {
    const reviews = call.repo.pull(call.id).reviews.filter((review) => canSee(call.user, review));
    return page(call, reviews, reviewShape);
  },

  'POST /pulls/{id}/reviews': ({ repo, user, id, request }) => {
    const pull = repo.pull(id);
    const wish = newReview.parse(request.body);
    const isVerdict = wish.event === 'APPROVE' || wish.event === 'REQUEST_CHANGES';
    if (isVerdict && pull.author === user) throw invalid('Can not approve or reject your own pull request');
    if (
      wish.comments?.some((place) => !isInDiff(repo.git, pull.baseCommit, wish.commit_id ?? pull.head, place))
    ) {
      throw invalid('Line could not be resolved');
    }
    const state = wish.event === undefined ? 'PENDING' : STATE_BY_EVENT[wish.event];
    return jsonReply(
      reviewShape(repo, addReview(repo, pull, user, { ...wish, state, commit: wish.commit_id })),
    );
  },

  'POST /pulls/{id}/requested_reviewers': ({ repo, id, request }) => {
    const pull = repo.pull(id);
    const { reviewers } = z.object({ reviewers: z.array(z.string()) }).parse(request.body);
    if (reviewers.includes(pull.author.login))
      throw invalid('Review cannot be requested from pull request author.');
    for (const login of reviewers.filter((name) => !pull.requestedReviewers.includes(name))) {
      pull.requestedReviewers.push(login);
      repo.events.emit('review-requested', pull, login);
    }
    return jsonReply(listedPullShape(repo, pull), 201);
  },

  'GET /pulls/comments': (call) => listComments(call, allInlineComments(call.repo)),

  'GET /pulls/{id}/comments': (call) => listComments(call, call.repo.pull(call.id).inlineComments),

  'GET /pulls/comments/{id}': ({ repo, id }) =>
    jsonReply(inlineCommentShape(repo, found(allInlineComments(repo).find((comment) => comment.id === id)))),

  'POST /pulls/{id}/comments': (call) => {
    const { repo } = call;
    const wish = newComment.parse(call.request.body);
    if ('in_reply_to' in wish) return reply(call, wish.in_reply_to);
    const pull = repo.pull(call.id);
    if (!changedFiles(repo.git, pull.baseCommit, pull.head).some((file) => file.path === wish.path)) {
      throw invalid('path could not be resolved');
    }
    const comment = addInlineComment(repo, pull, call.user, { ...wish, commit: wish.commit_id });
    return jsonReply(inlineCommentShape(repo, comment), 201);
  },

  'POST /pulls/{id}/comments/{name}/replies': (call) => reply(call, Number(call.name)),
};

function listComments(call: Call, comments: InlineCommentRecord[]): Reply {
  const visible = comments.filter((comment) => canSee(call.user, comment.review));
  return page(call, ordered(call, visible, 'asc'), inlineCommentShape);
}

function reply(call: Call, to: number): Reply {
  const { repo } = call;
  const comment = addReply(repo, repo.pull(call.id), call.user, { to, body: bodyOf(call) });
  return jsonReply(inlineCommentShape(repo, comment), 201);
}
