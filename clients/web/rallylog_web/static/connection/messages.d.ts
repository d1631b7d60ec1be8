// `make proto` writes this file from proto/rallylog/v1.

/** A request may leave any field out. */
export type Asked<T> = T extends (infer E)[]
  ? Asked<E>[]
  : T extends object
    ? { [K in keyof T]?: Asked<T[K]> }
    : T;

export interface Comparison {
  seat: string;
  options: Option[];
  finished: boolean;
  policy: string;
  why?: Explanation;
  verdict: string;
}

export interface Option {
  tap: string;
  rally?: Estimate;
  game?: Estimate;
  method: string;
  rollouts: number;
  then: string[];
  color?: string;
  played: boolean;
  asked: boolean;
  close: boolean;
  hinted: boolean;
}

export interface Estimate {
  p: number;
  low: number;
  high: number;
}

export interface Explanation {
  line: string[];
  reply: string[];
  sentence: string;
}

export interface Review {
  steps: ReviewedStep[];
  seats: Record<string, SeatReview>;
  turningPoints: TurningPoint[];
  figures?: Figures;
}

export interface Worth {
  rally: number;
  game: number;
}

export interface ReviewedStep {
  step: number;
  rally: number;
  by?: string;
  tap?: string;
  south?: Worth;
  decision?: Decision;
  luck?: DrawLuck;
  hiddenLuck?: DrawLuck;
}

export interface Decision {
  best: string;
  loss?: Worth;
  grade?: string;
  choices: number;
  close: boolean;
  method: string;
  why?: Explanation;
}

export interface DrawLuck {
  seat: string;
  gain?: Worth;
}

export interface SeatReview {
  decisions: number;
  lossPerDecision?: Worth;
  loss?: Worth;
  grades: Record<string, number>;
  draws: number;
  luck?: Worth;
}

export interface TurningPoint {
  rally: number;
  before: number;
  after: number;
  step: number;
}

export interface Account {
  start: number;
  luck: number;
  skill: number;
  remainder: number;
  result: number;
}

export interface Figures {
  rallies: PlayedRally[];
  endings: Record<string, number>;
  sides: Record<string, SideFigures>;
}

export interface PlayedRally {
  firstStep: number;
  lastStep: number;
  server: string;
  shots: number;
  winner?: string;
  reason: string;
}

export interface SideFigures {
  ralliesWon: number;
  served: number;
  wonOnServe: number;
  aces: number;
  faults: number;
  shotsByColor: Record<string, number>;
}

export interface Presentation {
  scene?: Scene;
  told?: Told;
  wanted: string;
  result: string;
  prompt?: Prompt;
  court?: Court;
  mayAnalyse: boolean;
}

export interface Showing {
  court: boolean;
  selection?: Selection;
  offering?: string;
}

export interface Told {
  said: string;
  ending: string;
  why: string;
  isMinor: boolean;
}

export interface Court {
  layout: string;
  rows: CourtRow[];
  files: string[];
  ranks: string[];
  frame?: CourtArea;
  areas: CourtArea[];
  markings: CourtMarking[];
  names: CourtName[];
  pawnRadius: number;
  paddles: Record<string, string>;
  legend: Record<string, string>;
  shotColors: Record<string, string>;
}

export interface CourtRow {
  cells: CourtCell[];
}

export interface CourtCell {
  name: string;
  point: number[];
  ground: string;
}

export interface CourtArea {
  kind: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface CourtMarking {
  kind: string;
  start: number[];
  end: number[];
}

export interface CourtName {
  text: string;
  point: number[];
}

export interface Scene {
  seats: Record<string, SceneSeat>;
  ball: number[];
  ballSquare: string;
  path: string[];
  tokens: SceneToken[];
  tokenSquares: string[];
  call: string;
  nextCall: string;
  shots: number;
  played: ScenePile[];
  total: string;
  distance: string;
  conditions: string;
  shot?: SceneMark;
  run?: SceneMark;
  aims: SceneMark[];
  dinks: SceneMark[];
}

export interface SceneSeat {
  square: string;
  pawn: number[];
  piles: Record<string, ScenePile>;
  role: string;
  notes: string[];
  reach: string[];
}

export interface ScenePile {
  name: string;
  kind: string;
  faces: string;
  ifEmpty: string;
}

export interface SceneToken {
  point: number[];
}

export interface SceneMark {
  end: number[];
  start: number[];
  color: string;
  word: string;
  lob: boolean;
}

export interface Prompt {
  choices: Choice[];
  start: string;
  wanted: string;
  detail: string;
  warning: string;
  help: string;
  picked: string[];
  captions: Record<string, string>;
  touchHelp: string;
}

export interface Choice {
  name: string;
  tap: string;
  selection?: Selection;
  key: string;
  label: string;
  brief: string;
  about: string;
  odds?: number;
  color: string;
  path: string[];
  sign: string;
  isCard: boolean;
  isUnwise: boolean;
}

export interface Selection {
  parts: string[];
  picked: number[];
}

export interface Guide {
  game: string;
  rules: string;
  mainRows: GuideMenuRow[];
  moreRows: GuideMenuRow[];
  presets: GuidePreset[];
  aboutPresets: string;
  secrets: string;
  situations: GuideSituation[];
  about: string;
  lesson?: GuideLesson;
  terms: GuideTerm[];
  signs: string;
}

export interface GuideLesson {
  seed: string;
  taps: GuideLessonTap[];
  ending: string;
}

export interface GuideLessonTap {
  step: number;
  tap: string;
  text: string;
}

export interface GuideTerm {
  name: string;
  meaning: string;
}

export interface GuideMenuRow {
  name: string;
  label: string;
  about: string;
  options: string[];
  default: string;
  isPaddle: boolean;
}

export interface GuidePreset {
  name: string;
  settings: Record<string, string>;
}

export interface GuideSituation {
  name: string;
  title: string;
  advice: string;
  settings: Record<string, string>;
}

export interface Tree {
  header: string;
  nodes: Node[];
  result: string;
}

export interface Node {
  id: string;
  parent: string;
  step: string;
  note: string;
}

export interface DiceTennisPosition {
  points: number;
  dice: number;
  phase: DiceTennisPositionPhase;
  turn: string;
  first: string;
  players: DiceTennisPositionPlayer[];
  ball?: number;
}

export type DiceTennisPositionPhase =
  | "PHASE_UNSPECIFIED"
  | "PHASE_ROLL"
  | "PHASE_KEEP"
  | "PHASE_STAND"
  | "PHASE_HIT"
  | "PHASE_LAND"
  | "PHASE_OVER";

export interface DiceTennisPositionPlayer {
  seat: string;
  dice: number[];
  meeple?: number;
  rolls: number;
  hits: number;
}

export type UndoPolicy =
  | "UNDO_POLICY_UNSPECIFIED"
  | "UNDO_POLICY_FREE"
  | "UNDO_POLICY_FAIR"
  | "UNDO_POLICY_OFF";

export interface Event {
  seq: number;
  time?: string;
  player: string;
  requestId: string;
  hash: string;
  step: number;
  created?: Created;
  luckGiven?: LuckGiven;
  seated?: Seated;
  tapped?: Tapped;
  drawn?: Drawn;
  undone?: Undone;
  undoOffered?: UndoOffered;
  undoDeclined?: UndoDeclined;
  resigned?: Resigned;
  seedRevealed?: SeedRevealed;
  timedOut?: TimedOut;
  ruled?: Ruled;
  paused?: Paused;
  resumed?: Resumed;
  timeAdded?: TimeAdded;
  outage?: Outage;
  seatMoved?: SeatMoved;
}

export interface Created {
  format: number;
  matchId: string;
  game: string;
  rules: number;
  settings: Record<string, string>;
  undo: UndoPolicy;
  generator: string;
  commitment: string;
  seedChosen: boolean;
  labels: Record<string, string>;
  situation: Record<string, string>;
  origin?: Origin;
  clock?: number;
  bank?: Bank;
  rated: boolean;
}

export interface Bank {
  seconds: number;
  increment: number;
}

export interface Origin {
  matchId: string;
  seq: number;
  hash: string;
  step: number;
}

export interface LuckGiven {
  outcomes: Record<string, string>;
}

export interface Seated {
  seat: string;
}

export interface Tapped {
  seat: string;
  tap: string;
}

export interface Drawn {
  key: string;
  outcome: string;
}

export interface Undone {
  toStep: number;
}

export interface UndoOffered {
  toStep: number;
}

export interface UndoDeclined {
}

export interface Resigned {
  side: string;
}

export interface TimedOut {
  side: string;
}

export interface Ruled {
  winner: string;
  reason: string;
}

export interface SeedRevealed {
  seed: string;
  salt: string;
}

export interface Paused {
}

export interface Resumed {
}

export interface TimeAdded {
  side: string;
  seconds: number;
}

export interface Outage {
  seconds: number;
}

export interface SeatMoved {
  seat: string;
  to: string;
}

export interface PickleballPosition {
  settings?: PickleballPositionSettings;
  phase: PickleballPositionPhase;
  players: PickleballPositionPlayer[];
  server: string;
  southStarter: string;
  northStarter: string;
  windDeck: number[];
  windDraws: number;
  wind?: number;
  ball: string;
  tokens: string[];
  shots: number;
  fatiguedShots: number;
  swing?: PickleballPositionSwing;
  lastShot?: PickleballPositionShot;
  cardToBeat?: number;
}

export type PickleballPositionPhase =
  | "PHASE_UNSPECIFIED"
  | "PHASE_SERVER_STAND"
  | "PHASE_STAND"
  | "PHASE_WIND"
  | "PHASE_SERVE_FINESSE"
  | "PHASE_SERVE_POWER"
  | "PHASE_SERVE_DRAW"
  | "PHASE_STARTER"
  | "PHASE_CONTROLLER"
  | "PHASE_HIT_DRAW"
  | "PHASE_PAWN"
  | "PHASE_AIM"
  | "PHASE_MOVE"
  | "PHASE_VOLLEY"
  | "PHASE_DUEL_CALL"
  | "PHASE_DUEL_ANSWER"
  | "PHASE_ANSWER_FLIP"
  | "PHASE_DUEL_REPLY"
  | "PHASE_REPLY_FLIP"
  | "PHASE_OVER";

export type PickleballPositionShotKind =
  | "SHOT_KIND_UNSPECIFIED"
  | "SHOT_KIND_SERVE"
  | "SHOT_KIND_FLAT"
  | "SHOT_KIND_LOB"
  | "SHOT_KIND_DINK";

export type PickleballPositionVolley =
  | "VOLLEY_UNSPECIFIED"
  | "VOLLEY_PUT_AWAY"
  | "VOLLEY_ERNE"
  | "VOLLEY_PLAIN";

export interface PickleballPositionSettings {
  advanced: boolean;
  doubles: boolean;
  points: number;
  finesse: number[];
  power: number[];
  wind: number[];
  width: number;
  diagonalServe: boolean;
  dinkInRange: boolean;
  stall: number;
  southPaddle: string;
  northPaddle: string;
  rallyScoring: boolean;
}

export interface PickleballPositionPlayer {
  seat: string;
  hand: number[];
  deck: number[];
  pawn: string;
  aces: number;
  acesDue: number;
  showsLob: boolean;
  draws: number;
}

export interface PickleballPositionSwing {
  finesse?: number;
  power: number[];
  fatigued: boolean;
  turned: boolean;
  volleyer: string;
}

export interface PickleballPositionChance {
  seat: string;
  volley: PickleballPositionVolley;
}

export interface PickleballPositionShot {
  hitter: string;
  kind: PickleballPositionShotKind;
  start: string;
  path: string[];
  chances: PickleballPositionChance[];
  volleyed: boolean;
}

export type Detail =
  | "DETAIL_UNSPECIFIED"
  | "DETAIL_RECEIPT"
  | "DETAIL_TURN"
  | "DETAIL_POSITION"
  | "DETAIL_PRESENTATION";

export type Color =
  | "COLOR_UNSPECIFIED"
  | "COLOR_GRAY"
  | "COLOR_PURPLE"
  | "COLOR_YELLOW"
  | "COLOR_BLUE"
  | "COLOR_GREEN"
  | "COLOR_RED";

export type Ending =
  | "ENDING_UNSPECIFIED"
  | "ENDING_SCORE"
  | "ENDING_RESIGNATION"
  | "ENDING_TIMEOUT"
  | "ENDING_RULING";

export type Luck =
  | "LUCK_UNSPECIFIED"
  | "LUCK_SECRET"
  | "LUCK_CHOSEN"
  | "LUCK_GIVEN";

export type Status =
  | "STATUS_UNSPECIFIED"
  | "STATUS_WAITING"
  | "STATUS_PLAYING"
  | "STATUS_OVER";

export interface View {
  matchId: string;
  seq: number;
  hash: string;
  step: number;
  by: string;
  tap: string;
  next: string;
  seats: string[];
  legal: string[];
  aims: Aim[];
  score?: Score;
  rally?: Rally;
  result?: Result;
  luck: Luck;
  offer?: Offer;
  deadline?: string;
  clock?: Clock;
  pickleball?: PickleballPosition;
  diceTennis?: DiceTennisPosition;
  presentation?: Presentation;
}

export interface Clock {
  south: number;
  north: number;
  running: string;
  paused: boolean;
}

export interface Aim {
  tap: string;
  color: Color;
  path: string[];
}

export interface Score {
  south: number;
  north: number;
}

export interface Rally {
  winner: string;
  reason: string;
}

export interface Result {
  winner: string;
  by: Ending;
  reason: string;
}

export interface Offer {
  side: string;
  toStep: number;
}

export interface Summary {
  created?: Created;
  creator: string;
  time?: string;
  holders: Record<string, string>;
  freeSeats: string[];
  status: Status;
  imported: boolean;
  seq: number;
  step: number;
  score?: Score;
  result?: Result;
  hash: string;
  requestId: string;
  ended?: string;
  pruned: boolean;
  bots: Record<string, string>;
  openSeats: string[];
  countsForRatings: boolean;
}

export type Draws =
  | "DRAWS_UNSPECIFIED"
  | "DRAWS_SAME"
  | "DRAWS_RANDOM";

export interface Place {
  matchId?: string;
  record?: string;
  file?: string;
  chapter?: ChapterPlace;
  step?: number;
  seq?: number;
  tried: string[];
  draws: Draws;
  seed: string;
}

export interface ChapterPlace {
  studyId: string;
  chapter: string;
  node?: string;
}

export interface NextDraw {
  seat: string;
  verb: string;
  pool: string[];
  count: number;
  came: string;
}

export interface TryStepsRequest {
  place?: Place;
  detail: Detail;
  showing?: Showing;
}

export interface TryStepsResponse {
  view?: View;
  tried: string[];
  draw?: NextDraw;
  nodes: Node[];
  captions: Caption[];
  marks: Record<string, SceneMark>;
}

export interface GetOptionsRequest {
  place?: Place;
}

export interface GetOptionsResponse {
  comparison?: Comparison;
}

export interface WhatIfRequest {
  place?: Place;
  asked: string[];
  rollouts: number;
  seed: string;
}

export interface WhatIfResponse {
  comparison?: Comparison;
}

export interface ReviewLineRequest {
  place?: Place;
}

export interface ReviewLineResponse {
  progress: number;
  review?: Review;
  account?: Account;
  cached: boolean;
}

export interface Caption {
  told?: Told;
  rally: number;
  ended?: Rally;
  score?: Score;
}

export interface GetTreeRequest {
  place?: Place;
}

export interface GetTreeResponse {
  tree?: Tree;
  captions: Caption[];
  game: string;
  about: string;
  names: Record<string, string>;
  result: string;
  record: string;
  seq: number;
  hasSecrets: boolean;
  hasCards: boolean;
}

export interface MakeCardRequest {
  place?: Place;
  title: string;
  advice: string;
}

export interface MakeCardResponse {
  card: string;
  step: number;
  whyEarlier: string;
}

export type ChangeKind =
  | "CHANGE_KIND_UNSPECIFIED"
  | "CHANGE_KIND_CREATED"
  | "CHANGE_KIND_BEGAN"
  | "CHANGE_KIND_ENDED"
  | "CHANGE_KIND_REOPENED"
  | "CHANGE_KIND_RULED"
  | "CHANGE_KIND_PRUNED"
  | "CHANGE_KIND_RESTORED";

export interface MatchFilter {
  creator: string;
  labels: Record<string, string>;
  status: Status;
  holder: string;
  invite: string;
  game: string;
  settings: Record<string, string>;
  player: string;
  origin: string;
  since?: string;
  until?: string;
  open: boolean;
}

export interface RallyFilter {
  side: string;
  won?: boolean;
  ended: string;
  minShots: number;
  maxShots?: number;
  played: string[];
}

export interface RallyFacts {
  number: number;
  step: number;
  lastStep: number;
  server: string;
  winner: string;
  ended: string;
  shots: number;
  played: string[];
  score?: Score;
}

export interface SearchRalliesRequest {
  matches?: MatchFilter;
  rallies?: RallyFilter;
  pageSize: number;
  pageToken: string;
}

export interface SearchRalliesResponse {
  matches: RalliesOfMatch[];
  nextPageToken: string;
  unreadable: string[];
}

export interface RalliesOfMatch {
  summary?: Summary;
  rallies: RallyFacts[];
}

export interface FeedRequest {
  after: string;
  filter?: MatchFilter;
  follow: boolean;
}

export interface FeedResponse {
  changes: Change[];
  cursor: string;
  latest: boolean;
}

export interface Change {
  cursor: string;
  kind: ChangeKind;
  time?: string;
  summary?: Summary;
}

export interface TakeNameRequest {
  requestId: string;
  name: string;
}

export interface TakeNameResponse {
  name: string;
}

export interface GetNamesRequest {
  players: string[];
}

export interface GetNamesResponse {
  names: Record<string, string>;
}

export interface GetPlayerRequest {
  player: string;
}

export interface GetPlayerResponse {
  profile?: Profile;
}

export interface Profile {
  player: string;
  name: string;
  ratings: Rating[];
}

export interface Rating {
  player: string;
  name: string;
  label: string;
  game: string;
  mode: string;
  rank: number;
  rating: number;
  uncertainty: number;
  provisional: boolean;
  games: number;
  wins: number;
  history: RatedGame[];
}

export interface RatedGame {
  matchId: string;
  ended?: string;
  won: boolean;
  rating: number;
  uncertainty: number;
  change: number;
}

export interface GetLadderRequest {
  game: string;
  mode: string;
  after: number;
}

export interface GetLadderResponse {
  ladder?: Ladder;
  ratings: Rating[];
  ladders: Ladder[];
}

export interface Ladder {
  game: string;
  mode: string;
  players: number;
  games: number;
}

export interface GetInsightsRequest {
  player: string;
  game: string;
  games: number;
}

export interface GetInsightsResponse {
  insights?: Insights;
  reviewing: number;
  progress: number;
}

export interface Insights {
  player: string;
  name: string;
  game: string;
  total?: LossTotal;
  unreviewed: number;
  kinds: KindOfDecision[];
  endings: EndingCount[];
  luck: number;
  draws: number;
  trend: ReviewedGame[];
  earlier?: LossTotal;
  later?: LossTotal;
}

export interface LossTotal {
  games: number;
  decisions: number;
  loss: number;
  graded: number;
}

export interface KindOfDecision {
  kind: string;
  title: string;
  total?: LossTotal;
  share: number;
  toRetry: Mistake[];
}

export interface Mistake {
  matchId: string;
  step: number;
  rally: number;
  tap: string;
  best: string;
  loss: number;
  grade: string;
  ended?: string;
}

export interface EndingCount {
  reason: string;
  won: number;
  lost: number;
  drawn: number;
}

export interface ReviewedGame {
  matchId: string;
  ended?: string;
  total?: LossTotal;
  luck: number;
}

export type TournamentStatus =
  | "TOURNAMENT_STATUS_UNSPECIFIED"
  | "TOURNAMENT_STATUS_SIGNING_UP"
  | "TOURNAMENT_STATUS_RUNNING"
  | "TOURNAMENT_STATUS_OVER";

export type EntrantStatus =
  | "ENTRANT_STATUS_UNSPECIFIED"
  | "ENTRANT_STATUS_INVITED"
  | "ENTRANT_STATUS_SIGNED_UP"
  | "ENTRANT_STATUS_PRESENT"
  | "ENTRANT_STATUS_WITHDRAWN";

export type Errand =
  | "ERRAND_UNSPECIFIED"
  | "ERRAND_WATCH"
  | "ERRAND_SIGN_UP"
  | "ERRAND_CHECK_IN"
  | "ERRAND_WAIT"
  | "ERRAND_PLAY"
  | "ERRAND_OUT"
  | "ERRAND_OVER";

export interface Tournament {
  tournamentId: string;
  seq: number;
  hash: string;
  name: string;
  organiser: string;
  terms?: TournamentTerms;
  status: TournamentStatus;
  words: string;
  held: boolean;
  created?: string;
  entrants: Entrant[];
  rounds: TournamentRound[];
  plannedRounds: number;
  minutes: number;
  standings: Standing[];
  tieBreaks: TieBreak[];
  entries: TournamentEntry[];
  outdatedRound: number;
  obstacle: string;
  you?: Standpoint;
}

export interface TournamentTerms {
  game: string;
  settings: Record<string, string>;
  format: string;
  games: number;
  rounds: number;
  bank?: number;
  increment?: number;
  clock?: number;
  allowance?: number;
  checkIn: boolean;
  byInvite: boolean;
  rated: boolean;
  seedByRating: boolean;
}

export interface Entrant {
  number: number;
  name: string;
  bot: string;
  players: string[];
  status: EntrantStatus;
  seed: number;
  rating?: number;
}

export interface TournamentRound {
  number: number;
  pairings: Pairing[];
}

export interface Pairing {
  entrants: number[];
  wins: number[];
  games: PairedGame[];
}

export interface PairedGame {
  matchId: string;
  game: number;
  attempt: number;
  south: number;
  north: number;
  score?: Score;
  result?: Result;
  winner: number;
  counts: boolean;
  paused: boolean;
}

export interface Standing {
  rank: number;
  entrant: number;
  name: string;
  points: number;
  games: number;
  wins: number;
  losses: number;
  tieBreaks: number[];
  bySeed: boolean;
  withdrawn: boolean;
}

export interface TieBreak {
  name: string;
  meaning: string;
}

export interface TournamentEntry {
  seq: number;
  time?: string;
  words: string;
}

export interface Standpoint {
  organiser: boolean;
  entrant: number;
  errand: Errand;
  words: string;
  matchId: string;
  invites: EntrantInvite[];
  invitedAs: string;
}

export interface EntrantInvite {
  entrant: number;
  person: number;
  code: string;
}

export interface PreviewTournamentRequest {
  terms?: TournamentTerms;
  entrants: number;
  file: string;
}

export interface PreviewTournamentResponse {
  terms?: TournamentTerms;
  plannedRounds: number;
  minutes: number;
  listed: NewEntrant[];
}

export interface NewEntrant {
  name: string;
  bot: string;
  twoPeople: boolean;
}

export interface CreateTournamentRequest {
  requestId: string;
  name: string;
  terms?: TournamentTerms;
  entrants: NewEntrant[];
  file: string;
}

export interface CreateTournamentResponse {
  tournament?: Tournament;
}

export interface ListTournamentsRequest {
  player: string;
  pageToken: string;
}

export interface ListTournamentsResponse {
  tournaments: Tournament[];
  nextPageToken: string;
}

export interface GetTournamentRequest {
  tournamentId: string;
  code: string;
}

export interface GetTournamentResponse {
  tournament?: Tournament;
}

export interface WatchTournamentRequest {
  tournamentId: string;
  code: string;
}

export interface WatchTournamentResponse {
  tournament?: Tournament;
}

export interface EnterTournamentRequest {
  tournamentId: string;
  requestId: string;
  signUp?: SignUp;
  checkIn?: boolean;
  withdraw?: boolean;
}

export interface SignUp {
  name: string;
  code: string;
  twoPeople: boolean;
}

export interface EnterTournamentResponse {
  tournament?: Tournament;
}

export interface DirectTournamentRequest {
  tournamentId: string;
  requestId: string;
  confirmed: boolean;
  entrant: number;
  matchId: string;
  reason: string;
  start?: boolean;
  hold?: boolean;
  addRound?: boolean;
  drawAgain?: number;
  end?: boolean;
  addEntrant?: NewEntrant;
  rename?: string;
  withdrawn?: boolean;
  moveSeat?: number;
  pause?: boolean;
  addTime?: ExtraTime;
  rule?: string;
  replay?: boolean;
  goOn?: GoOn;
}

export interface ExtraTime {
  side: string;
  seconds: number;
}

export interface GoOn {
  step?: number;
  rally?: number;
}

export interface DirectTournamentResponse {
  tournament?: Tournament;
}

export interface ExportTournamentRequest {
  tournamentId: string;
}

export interface ExportTournamentResponse {
  data: string;
}

export type Reason =
  | "REASON_UNSPECIFIED"
  | "REASON_BAD_REQUEST"
  | "REASON_BAD_SETTING"
  | "REASON_BAD_FILE"
  | "REASON_UNREADABLE_TAP"
  | "REASON_ILLEGAL_TAP"
  | "REASON_NO_KEY"
  | "REASON_NO_MATCH"
  | "REASON_NO_STEP"
  | "REASON_NO_SEAT"
  | "REASON_NOT_YOUR_TURN"
  | "REASON_BAD_INVITE"
  | "REASON_SEAT_TAKEN"
  | "REASON_STALE"
  | "REASON_LOG_GONE"
  | "REASON_MATCH_OVER"
  | "REASON_NO_UNDO"
  | "REASON_READ_ONLY"
  | "REASON_SECRET"
  | "REASON_ID_IN_USE"
  | "REASON_REQUEST_REUSED"
  | "REASON_LIMIT"
  | "REASON_DAMAGED_LOG"
  | "REASON_NEWER_FORMAT"
  | "REASON_UNAVAILABLE"
  | "REASON_INTERNAL"
  | "REASON_NOT_ARBITER"
  | "REASON_NO_TIMEOUT"
  | "REASON_NO_ACCESS"
  | "REASON_TOO_FAST"
  | "REASON_NO_ANALYSIS"
  | "REASON_NO_STUDY"
  | "REASON_NOT_EDITOR"
  | "REASON_NO_TOURNAMENT"
  | "REASON_TOURNAMENT_OVER"
  | "REASON_UNCONFIRMED"
  | "REASON_NO_PLAYER"
  | "REASON_NAME_TAKEN";

export interface Refusal {
  reason: Reason;
  message: string;
  legal: string[];
  seq: number;
}

export type FileFormat =
  | "FILE_FORMAT_UNSPECIFIED"
  | "FILE_FORMAT_RECORD"
  | "FILE_FORMAT_ARCHIVE";

export interface Receipt {
  seq: number;
  hash: string;
}

export interface Seating {
  seats: string[];
  noSeat: boolean;
  invites: Record<string, string>;
  undo: UndoPolicy;
  clock?: number;
  bots: Record<string, string>;
  openSeats: string[];
  bank?: Bank;
}

export interface CreateMatchRequest {
  requestId: string;
  game: string;
  settings: Record<string, string>;
  labels: Record<string, string>;
  seating?: Seating;
  seed: string;
  situation: string;
  situationToml: string;
  detail: Detail;
  rules: number;
  rated: boolean;
}

export interface CreateMatchResponse {
  view?: View;
  invites: Record<string, string>;
  rated: boolean;
}

export interface JoinMatchRequest {
  requestId: string;
  matchId: string;
  code: string;
  detail: Detail;
  seat: string;
}

export interface JoinMatchResponse {
  view?: View;
  events: Event[];
}

export interface TapRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  tap: string;
  detail: Detail;
}

export interface TapResponse {
  view?: View;
  events: Event[];
}

export interface UndoRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  taps: number;
  detail: Detail;
}

export interface UndoResponse {
  view?: View;
  events: Event[];
}

export interface AnswerOfferRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  accept?: boolean;
  detail: Detail;
}

export interface AnswerOfferResponse {
  view?: View;
  events: Event[];
}

export interface ResignRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  side: string;
  detail: Detail;
}

export interface ResignResponse {
  view?: View;
  events: Event[];
}

export interface ClaimRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  detail: Detail;
}

export interface ClaimResponse {
  view?: View;
  events: Event[];
}

export interface RuleRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  winner?: string;
  noWinner?: boolean;
  reason: string;
  detail: Detail;
}

export interface RuleResponse {
  view?: View;
  events: Event[];
}

export interface PauseRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  detail: Detail;
}

export interface PauseResponse {
  view?: View;
  events: Event[];
}

export interface ResumeRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  detail: Detail;
}

export interface ResumeResponse {
  view?: View;
  events: Event[];
}

export interface AddTimeRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  detail: Detail;
  side: string;
  seconds: number;
}

export interface AddTimeResponse {
  view?: View;
  events: Event[];
}

export interface MoveSeatRequest {
  requestId: string;
  matchId: string;
  seen?: Receipt;
  detail: Detail;
  seat: string;
  to: string;
}

export interface MoveSeatResponse {
  view?: View;
  events: Event[];
}

export interface BranchPoint {
  step?: number;
  rally?: number;
  seq?: number;
  freshLuck: boolean;
  tried: string[];
}

export interface BranchRequest {
  requestId: string;
  matchId: string;
  point?: BranchPoint;
  seating?: Seating;
  labels: Record<string, string>;
  detail: Detail;
  seed: string;
}

export interface BranchResponse {
  view?: View;
  invites: Record<string, string>;
  seedChosen: boolean;
  stepsTried: boolean;
}

export interface ListGamesRequest {
}

export interface ListGamesResponse {
  guides: Guide[];
  botLevels: string[];
}

export interface PreviewMatchRequest {
  game: string;
  settings: Record<string, string>;
  situation: string;
}

export interface PreviewMatchResponse {
  settings: Record<string, string>;
  seats: string[];
  minutes: number;
  view?: View;
  banks: Bank[];
}

export interface GetViewRequest {
  matchId: string;
  step?: number;
  detail: Detail;
  showing?: Showing;
}

export interface GetViewResponse {
  view?: View;
}

export interface GetMatchRequest {
  matchId: string;
}

export interface GetMatchResponse {
  summary?: Summary;
}

export interface ReadLineRequest {
  matchId: string;
  step: number;
  seq?: number;
  pageSize: number;
  detail: Detail;
}

export interface ReadLineResponse {
  views: View[];
  more: boolean;
}

export interface ReadEventsRequest {
  matchId: string;
  after?: Receipt;
  pageSize: number;
}

export interface ReadEventsResponse {
  events: Event[];
  more: boolean;
}

export interface ListMatchesRequest {
  creator: string;
  labels: Record<string, string>;
  status: Status;
  holder: string;
  invite: string;
  pageSize: number;
  pageToken: string;
  game: string;
  settings: Record<string, string>;
  player: string;
  origin: string;
  since?: string;
  until?: string;
  open: boolean;
}

export interface ListMatchesResponse {
  matches: Summary[];
  nextPageToken: string;
  unreadable: string[];
  cursor: string;
}

export interface ImportRequest {
  requestId: string;
  format: FileFormat;
  data: string;
  branch?: BranchPoint;
  seating?: Seating;
  labels: Record<string, string>;
  detail: Detail;
  seed: string;
  keepNotes: boolean;
}

export interface ImportResponse {
  view?: View;
  invites: Record<string, string>;
  seedChosen: boolean;
  stepsTried: boolean;
}

export interface ExportRequest {
  matchId: string;
  format: FileFormat;
}

export interface ExportResponse {
  data: string;
}

export interface WatchRequest {
  matchId: string;
  after?: Receipt;
  detail: Detail;
  followClock: boolean;
}

export interface WatchResponse {
  view?: View;
  events: Event[];
  latest: boolean;
}

export interface PlayRequest {
  commands: Command[];
}

export interface PlayResponse {
  replies: Reply[];
}

export interface Command {
  tag: number;
  createMatch?: CreateMatchRequest;
  joinMatch?: JoinMatchRequest;
  tap?: TapRequest;
  undo?: UndoRequest;
  answerOffer?: AnswerOfferRequest;
  resign?: ResignRequest;
  branch?: BranchRequest;
  getView?: GetViewRequest;
  watch?: WatchRequest;
  unwatch?: Unwatch;
  claim?: ClaimRequest;
  rule?: RuleRequest;
}

export interface Unwatch {
}

export interface Reply {
  tag: number;
  createMatch?: CreateMatchResponse;
  joinMatch?: JoinMatchResponse;
  tap?: TapResponse;
  undo?: UndoResponse;
  answerOffer?: AnswerOfferResponse;
  resign?: ResignResponse;
  branch?: BranchResponse;
  getView?: GetViewResponse;
  watch?: WatchResponse;
  refusal?: Refusal;
  claim?: ClaimResponse;
  rule?: RuleResponse;
}

export type StudyRole =
  | "STUDY_ROLE_UNSPECIFIED"
  | "STUDY_ROLE_READER"
  | "STUDY_ROLE_EDITOR"
  | "STUDY_ROLE_OWNER";

export type StudyFormat =
  | "STUDY_FORMAT_UNSPECIFIED"
  | "STUDY_FORMAT_TEXT"
  | "STUDY_FORMAT_PAGE";

export interface Study {
  studyId: string;
  seq: number;
  hash: string;
  title: string;
  chapters: Chapter[];
  editors: Editor[];
  role: StudyRole;
  invites: StudyInvite[];
  withdrawn: boolean;
  time?: string;
  undoableSeq: number;
}

export interface Chapter {
  id: string;
  name: string;
  tree?: Tree;
  matchId: string;
  game: string;
  steps: number;
}

export interface Editor {
  player: string;
  name: string;
}

export interface StudyInvite {
  seq: number;
  name: string;
}

export interface StudyEntry {
  seq: number;
  time?: string;
  editor?: Editor;
  words: string;
  chapter: string;
  node: string;
  undone: boolean;
}

export interface NewChapter {
  name: string;
  matchId?: string;
  file?: string;
  treeJson?: string;
  copiedFrom: string;
}

export interface CreateStudyRequest {
  requestId: string;
  title: string;
  chapter?: NewChapter;
  editorName: string;
}

export interface CreateStudyResponse {
  study?: Study;
}

export interface GetStudyRequest {
  studyId: string;
  seq?: number;
  chapter?: string;
}

export interface GetStudyResponse {
  study?: Study;
}

export interface EditStudyRequest {
  studyId: string;
  requestId: string;
  chapter: string;
  node: string;
  seenSeq: number;
  retitle?: string;
  addChapter?: NewChapter;
  renameChapter?: string;
  moveChapter?: number;
  removeChapter?: boolean;
  addSteps?: AddSteps;
  setNote?: SetNote;
  removeVariation?: boolean;
  promoteVariation?: boolean;
  undo?: boolean;
}

export interface AddSteps {
  steps: string[];
}

export interface SetNote {
  note: string;
  replaces: string;
}

export interface EditStudyResponse {
  entry?: StudyEntry;
  study?: Study;
}

export interface ReadStudyHistoryRequest {
  studyId: string;
  beforeSeq: number;
}

export interface ReadStudyHistoryResponse {
  entries: StudyEntry[];
  more: boolean;
}

export interface WatchStudyRequest {
  studyId: string;
  after?: Receipt;
}

export interface WatchStudyResponse {
  study?: Study;
  changes: TreeChange[];
  entries: StudyEntry[];
}

export interface TreeChange {
  chapter: string;
  removed: string[];
  nodes: Node[];
  forks: Fork[];
  result: string;
}

export interface Fork {
  parent: string;
  children: string[];
}

export interface ListStudiesRequest {
  pageToken: string;
}

export interface ListStudiesResponse {
  studies: Study[];
  nextPageToken: string;
}

export interface ShareStudyRequest {
  studyId: string;
  requestId: string;
  invite?: string;
  withdrawInvite?: number;
  removeEditor?: string;
  withdrawn?: boolean;
}

export interface ShareStudyResponse {
  entry?: StudyEntry;
  study?: Study;
  code: string;
}

export interface JoinStudyRequest {
  studyId: string;
  requestId: string;
  code: string;
  editorName: string;
}

export interface JoinStudyResponse {
  study?: Study;
}

export interface ExportStudyRequest {
  studyId: string;
  format: StudyFormat;
  seq?: number;
}

export interface ExportStudyResponse {
  data: string;
}

export interface MakeQrCodeRequest {
  link: string;
}

export interface MakeQrCodeResponse {
  rows: string[];
}

export interface Calls {
  TrySteps: { request: Asked<TryStepsRequest>; response: TryStepsResponse };
  GetOptions: { request: Asked<GetOptionsRequest>; response: GetOptionsResponse };
  GetTree: { request: Asked<GetTreeRequest>; response: GetTreeResponse };
  MakeCard: { request: Asked<MakeCardRequest>; response: MakeCardResponse };
  PreviewTournament: { request: Asked<PreviewTournamentRequest>; response: PreviewTournamentResponse };
  CreateTournament: { request: Asked<CreateTournamentRequest>; response: CreateTournamentResponse };
  ListTournaments: { request: Asked<ListTournamentsRequest>; response: ListTournamentsResponse };
  GetTournament: { request: Asked<GetTournamentRequest>; response: GetTournamentResponse };
  EnterTournament: { request: Asked<EnterTournamentRequest>; response: EnterTournamentResponse };
  DirectTournament: { request: Asked<DirectTournamentRequest>; response: DirectTournamentResponse };
  TakeName: { request: Asked<TakeNameRequest>; response: TakeNameResponse };
  GetNames: { request: Asked<GetNamesRequest>; response: GetNamesResponse };
  GetPlayer: { request: Asked<GetPlayerRequest>; response: GetPlayerResponse };
  GetLadder: { request: Asked<GetLadderRequest>; response: GetLadderResponse };
  CreateMatch: { request: Asked<CreateMatchRequest>; response: CreateMatchResponse };
  JoinMatch: { request: Asked<JoinMatchRequest>; response: JoinMatchResponse };
  Tap: { request: Asked<TapRequest>; response: TapResponse };
  Undo: { request: Asked<UndoRequest>; response: UndoResponse };
  AnswerOffer: { request: Asked<AnswerOfferRequest>; response: AnswerOfferResponse };
  Resign: { request: Asked<ResignRequest>; response: ResignResponse };
  Claim: { request: Asked<ClaimRequest>; response: ClaimResponse };
  Rule: { request: Asked<RuleRequest>; response: RuleResponse };
  Pause: { request: Asked<PauseRequest>; response: PauseResponse };
  Resume: { request: Asked<ResumeRequest>; response: ResumeResponse };
  AddTime: { request: Asked<AddTimeRequest>; response: AddTimeResponse };
  MoveSeat: { request: Asked<MoveSeatRequest>; response: MoveSeatResponse };
  Branch: { request: Asked<BranchRequest>; response: BranchResponse };
  ListGames: { request: Asked<ListGamesRequest>; response: ListGamesResponse };
  PreviewMatch: { request: Asked<PreviewMatchRequest>; response: PreviewMatchResponse };
  GetView: { request: Asked<GetViewRequest>; response: GetViewResponse };
  GetMatch: { request: Asked<GetMatchRequest>; response: GetMatchResponse };
  ReadLine: { request: Asked<ReadLineRequest>; response: ReadLineResponse };
  ReadEvents: { request: Asked<ReadEventsRequest>; response: ReadEventsResponse };
  ListMatches: { request: Asked<ListMatchesRequest>; response: ListMatchesResponse };
  SearchRallies: { request: Asked<SearchRalliesRequest>; response: SearchRalliesResponse };
  Import: { request: Asked<ImportRequest>; response: ImportResponse };
  CreateStudy: { request: Asked<CreateStudyRequest>; response: CreateStudyResponse };
  GetStudy: { request: Asked<GetStudyRequest>; response: GetStudyResponse };
  EditStudy: { request: Asked<EditStudyRequest>; response: EditStudyResponse };
  ReadStudyHistory: { request: Asked<ReadStudyHistoryRequest>; response: ReadStudyHistoryResponse };
  ListStudies: { request: Asked<ListStudiesRequest>; response: ListStudiesResponse };
  ShareStudy: { request: Asked<ShareStudyRequest>; response: ShareStudyResponse };
  JoinStudy: { request: Asked<JoinStudyRequest>; response: JoinStudyResponse };
  MakeQrCode: { request: Asked<MakeQrCodeRequest>; response: MakeQrCodeResponse };
}

export interface Streams {
  WhatIf: { request: Asked<WhatIfRequest>; response: WhatIfResponse };
  ReviewLine: { request: Asked<ReviewLineRequest>; response: ReviewLineResponse };
  WatchTournament: { request: Asked<WatchTournamentRequest>; response: WatchTournamentResponse };
  ExportTournament: { request: Asked<ExportTournamentRequest>; response: ExportTournamentResponse };
  GetInsights: { request: Asked<GetInsightsRequest>; response: GetInsightsResponse };
  Feed: { request: Asked<FeedRequest>; response: FeedResponse };
  Export: { request: Asked<ExportRequest>; response: ExportResponse };
  Watch: { request: Asked<WatchRequest>; response: WatchResponse };
  WatchStudy: { request: Asked<WatchStudyRequest>; response: WatchStudyResponse };
  ExportStudy: { request: Asked<ExportStudyRequest>; response: ExportStudyResponse };
}
