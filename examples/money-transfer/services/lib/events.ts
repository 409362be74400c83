/** The data of `AccountOpened`. */
export interface OpenedAccount {
  readonly accountId: string;
  readonly title: string;
  readonly balance: number;
}

/** The data of the transfers service's events. Their correlation id is the transfer's id. */
export interface Transfer {
  readonly fromAccountId: string;
  readonly toAccountId: string;
  readonly amount: number;
}

/** The data of the accounts service's answers to those. */
export interface Movement {
  readonly accountId: string;
  readonly amount: number;
}
