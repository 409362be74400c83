// Generated. After a change to the descriptor or a contract, run this in the folder of this file:
//   npx rehearsal types checkout.yaml --out roles.ts
/* eslint-disable */
// @ts-nocheck

import type { AnyItem as Item } from 'choreo-rehearsal';

export interface Roles {
  roles: {
    shop: {
      calls: ShopContract;
      mock: ShopContract;
      sends: never;
      receives: never;
      eventMock: never;
    };
    bank: {
      calls: BankContract;
      mock: BankContract;
      sends: never;
      receives: never;
      eventMock: never;
    };
    test: {
      calls: never;
      mock: never;
      sends: never;
      receives: never;
      eventMock: never;
    };
  };
  services: {
    shop: 'shop';
    bank: 'bank';
  };
  callees: {
    shop: ShopContract;
    bank: BankContract;
  };
  brokers: Record<never, never>;
  dependencies: Record<never, never>;
}

/** Calls that no contract describes. */
export interface AnyCalls {
  protocol: 'rest';
  operations: Record<never, never>;
  otherNames: string;
  streams: never;
}

/** Events that no contract describes. */
export interface AnyEvents {
  protocol: 'events';
  operations: Record<never, never>;
  otherNames: string;
  streams: never;
}

export interface ShopContract {
  protocol: 'rest';
  operations: Shop;
  otherNames: `GET /orders/${string}` | `POST /orders/${string}/confirmation`;
  streams: never;
}

export interface Shop {
  buy: {
    request: BuyRequestInput | Item;
    args: [body: BuyRequestBodyInput | Item];
    received: BuyRequest;
    response: BuyResponse;
    reply: BuyResponseInput | Item;
    faults: Record<never, never>;
    body: BuyBody;
    path: BuyPath;
    query: BuyQuery;
    frame: never;
    failure: never;
    results: { '201': BuyResponse };
  };
  getOrder: {
    request: GetOrderRequestInput | Item;
    args: [id: number | Item];
    received: GetOrderRequest;
    response: BuyResponse;
    reply: BuyResponseInput | Item;
    faults: Record<never, never>;
    body: undefined;
    path: GetOrderPath;
    query: GetOrderQuery;
    frame: never;
    failure: never;
    results: { '200': BuyResponse };
  };
  confirm: {
    request: ConfirmRequestInput | Item;
    args: [id: number | Item];
    received: ConfirmRequest;
    response: BuyResponse;
    reply: BuyResponseInput | Item;
    faults: Record<never, never>;
    body: undefined;
    path: ConfirmPath;
    query: ConfirmQuery;
    frame: never;
    failure: never;
    results: { '200': BuyResponse };
  };
  'POST /orders': Shop['buy'];
  'GET /orders/{id}': Shop['getOrder'];
  'POST /orders/{id}/confirmation': Shop['confirm'];
}

export interface BankContract {
  protocol: 'rest';
  operations: Bank;
  otherNames: never;
  streams: never;
}

export interface Bank {
  pay: {
    request: PayRequestInput | Item;
    args: [body: PayRequestBodyInput | Item];
    received: PayRequest;
    response: PayResponse;
    reply: PayResponseInput | Item;
    faults: { '402': undefined };
    body: PayBody;
    path: PayPath;
    query: PayQuery;
    frame: never;
    failure: undefined;
    results: { '201': PayResponse; '402': undefined };
  };
  transfer: {
    request: TransferRequestInput | Item;
    args: [body: TransferRequestBodyInput | Item];
    received: TransferRequest;
    response: undefined;
    reply: undefined;
    faults: Record<never, never>;
    body: TransferBody;
    path: TransferPath;
    query: TransferQuery;
    frame: never;
    failure: never;
    results: { '202': undefined };
  };
  'POST /payments': Bank['pay'];
  'POST /transfers': Bank['transfer'];
}

export interface BuyRequestInput {
  path?: BuyRequestPathInput | Item | undefined;
  query?: BuyRequestQueryInput | Item | undefined;
  headers?: BuyRequestHeadersInput | Item | undefined;
  body: BuyRequestBodyInput | Item;
}

export interface BuyRequestBodyInput {
  amount: number | Item;
  byTransfer?: boolean | Item | undefined;
}

export interface BuyRequest {
  path: BuyPath;
  query: BuyQuery;
  headers: BuyRequestHeaders;
  body: BuyBody;
}

export interface BuyResponse {
  id: number;
  state: 'waiting' | 'paid' | 'declined';
}

export interface BuyResponseInput {
  id: number | Item;
  state: 'waiting' | 'paid' | 'declined' | Item;
}

export interface BuyBody {
  amount: number;
  byTransfer?: boolean;
}

export interface BuyPath {
  [name: string]: never;
}

export interface BuyQuery {
  [name: string]: never;
}

export interface GetOrderRequestInput {
  path: GetOrderRequestPathInput | Item;
  query?: GetOrderRequestQueryInput | Item | undefined;
  headers?: GetOrderRequestHeadersInput | Item | undefined;
}

export interface GetOrderRequest {
  path: GetOrderPath;
  query: GetOrderQuery;
  headers: GetOrderRequestHeaders;
}

export interface GetOrderPath {
  id: number;
}

export interface GetOrderQuery {
  [name: string]: never;
}

export interface ConfirmRequestInput {
  path: ConfirmRequestPathInput | Item;
  query?: ConfirmRequestQueryInput | Item | undefined;
  headers?: ConfirmRequestHeadersInput | Item | undefined;
}

export interface ConfirmRequest {
  path: ConfirmPath;
  query: ConfirmQuery;
  headers: ConfirmRequestHeaders;
}

export interface ConfirmPath {
  id: number;
}

export interface ConfirmQuery {
  [name: string]: never;
}

export interface PayRequestInput {
  path?: PayRequestPathInput | Item | undefined;
  query?: PayRequestQueryInput | Item | undefined;
  headers?: PayRequestHeadersInput | Item | undefined;
  body: PayRequestBodyInput | Item;
}

export interface PayRequestBodyInput {
  amount: number | Item;
}

export interface PayRequest {
  path: PayPath;
  query: PayQuery;
  headers: PayRequestHeaders;
  body: PayBody;
}

export interface PayResponse {
  receipt: number;
}

export interface PayResponseInput {
  receipt: number | Item;
}

export interface PayBody {
  amount: number;
}

export interface PayPath {
  [name: string]: never;
}

export interface PayQuery {
  [name: string]: never;
}

export interface TransferRequestInput {
  path?: TransferRequestPathInput | Item | undefined;
  query?: TransferRequestQueryInput | Item | undefined;
  headers?: TransferRequestHeadersInput | Item | undefined;
  body: TransferRequestBodyInput | Item;
}

export interface TransferRequestBodyInput {
  amount: number | Item;
  callbackUrl: string | Item;
}

export interface TransferRequest {
  path: TransferPath;
  query: TransferQuery;
  headers: TransferRequestHeaders;
  body: TransferBody;
}

export interface TransferBody {
  amount: number;
  callbackUrl: string;
}

export interface TransferPath {
  [name: string]: never;
}

export interface TransferQuery {
  [name: string]: never;
}

export interface BuyRequestPathInput {
  [name: string]: never;
}

export interface BuyRequestQueryInput {
  [name: string]: never;
}

export interface BuyRequestHeadersInput {
  [name: string]: unknown;
}

export interface BuyRequestHeaders {
  [name: string]: unknown;
}

export interface GetOrderRequestPathInput {
  id: number | Item;
}

export interface GetOrderRequestQueryInput {
  [name: string]: never;
}

export interface GetOrderRequestHeadersInput {
  [name: string]: unknown;
}

export interface GetOrderRequestHeaders {
  [name: string]: unknown;
}

export interface ConfirmRequestPathInput {
  id: number | Item;
}

export interface ConfirmRequestQueryInput {
  [name: string]: never;
}

export interface ConfirmRequestHeadersInput {
  [name: string]: unknown;
}

export interface ConfirmRequestHeaders {
  [name: string]: unknown;
}

export interface PayRequestPathInput {
  [name: string]: never;
}

export interface PayRequestQueryInput {
  [name: string]: never;
}

export interface PayRequestHeadersInput {
  [name: string]: unknown;
}

export interface PayRequestHeaders {
  [name: string]: unknown;
}

export interface TransferRequestPathInput {
  [name: string]: never;
}

export interface TransferRequestQueryInput {
  [name: string]: never;
}

export interface TransferRequestHeadersInput {
  [name: string]: unknown;
}

export interface TransferRequestHeaders {
  [name: string]: unknown;
}
